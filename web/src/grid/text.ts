const closers: Record<string, string> = { "{": "}", "[": "]", "(": ")" };
/** Without a limit, the indentation of a deep value would grow with the square of its length. */
const deepest = 32;

export const isNested = (type: string): boolean => /^(STRUCT|MAP|TUPLE|JSON|VARIANT)\b|\]$/.test(type);

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The place of the quote that closes the one at `start`, or the text's end. */
function closingQuote(text: string, start: number): number {
  let i = start + 1;
  while (i < text.length && text[i] !== text[start]) i += text[i] === "\\" ? 2 : 1;
  return i;
}

/**
 * Puts each member of a nested value, or of JSON in any column, on its own line. Only the space between members changes,
 * since parsing and printing would round numbers. It gives nothing for other text, or if quotes or brackets do not pair up.
 */
export function indented(text: string, type: string): string | undefined {
  if (!/^\s*[[{(]/.test(text)) return undefined;
  const json = (type === "JSON" || !isNested(type)) && isJson(text);
  if (!json && !isNested(type)) return undefined;
  const parts: string[] = [];
  const open: string[] = [];
  const newLine = (): string => `\n${"  ".repeat(Math.min(deepest, open.length))}`;
  let taken = 0;
  /** Gives the text since the last mark. DuckDB puts one space after a comma, and any other belongs to a value. */
  const take = (end: number): string => {
    const piece = text.slice(taken, end);
    const spaced = text[taken - 1] === "," && piece[0] === " ";
    taken = end + 1;
    return json ? piece.trim() : spaced ? piece.slice(1) : piece;
  };
  for (let i = 0; i < text.length; i++) {
    const mark = text.charAt(i);
    if (mark === '"' || mark === "'") i = closingQuote(text, i);
    else if (mark === ",") parts.push(`${take(i)},${newLine()}`);
    else if (mark === ":" && json) parts.push(`${take(i)}: `);
    else if (mark === "{" || mark === "[" || mark === "(") {
      open.push(mark);
      parts.push(take(i) + mark, newLine());
    } else if (mark === "}" || mark === "]" || mark === ")") {
      const opener = open.pop() ?? "";
      if (closers[opener] !== mark) return undefined;
      const first = text[taken - 1] === opener;
      const piece = take(i);
      if (first && piece === "") parts[parts.length - 1] = mark;
      else parts.push(piece + newLine() + mark);
    }
  }
  return open.length > 0 ? undefined : parts.join("") + take(text.length);
}

/** Cuts text into pieces of at most `size`: after a line or a word where it can, and never within a character. */
export function piecesOf(text: string, size: number): { start: number; text: string }[] {
  const pieces = [];
  for (let start = 0; start < text.length; ) {
    let piece = text.slice(start, start + size);
    if (start + size < text.length) {
      const whole = /[\ud800-\udbff]/.test(piece.slice(-1)) ? size - 1 : size;
      piece = piece.slice(0, piece.lastIndexOf("\n") + 1 || piece.lastIndexOf(" ") + 1 || whole);
    }
    pieces.push({ start, text: piece });
    start += piece.length;
  }
  return pieces;
}
