import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { Dialog, DialogButtons } from "./Dialog";

type Question = {
  title: string;
  detail?: string;
  action: string;
  /** Asks for a name too. `refuse` says what is wrong with one. */
  name?: { initial: string; refuse: (name: string) => string | undefined };
};

type Asked = Question & { settle: (answer?: string) => void };

const useQuestion = create<{ asked?: Asked }>(() => ({}));

/** Gives the name, or the action if none was asked for. It gives nothing if the user backs out. */
export function ask(question: Question): Promise<string | undefined> {
  useQuestion.getState().asked?.settle();
  return new Promise((resolve) => {
    const settle = (answer?: string): void => {
      useQuestion.setState({ asked: undefined });
      resolve(answer);
    };
    useQuestion.setState({ asked: { ...question, settle } });
  });
}

export function Questions(): ReactNode {
  const { asked } = useQuestion();
  return asked && <QuestionDialog key={asked.title} {...asked} />;
}

function QuestionDialog({ title, detail, action, name, settle }: Asked): ReactNode {
  const [typed, setTyped] = useState(name?.initial ?? action);
  const answer = typed.trim();
  const refusal = answer && name?.refuse(answer);
  return (
    <Dialog title={title} onClose={() => settle()}>
      <form
        className="grid gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          settle(answer);
        }}
      >
        {detail && <p className="text-quiet">{detail}</p>}
        {name && (
          <label className="grid gap-1 font-medium">
            Name
            <input
              data-autofocus
              className="input font-normal"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              onFocus={(event) => event.target.select()}
            />
          </label>
        )}
        {refusal && (
          <p role="alert" className="text-bad">
            {refusal}
          </p>
        )}
        <DialogButtons onClose={() => settle()}>
          <button type="submit" className="button primary" disabled={!answer || Boolean(refusal)}>
            {action}
          </button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
