import { type ReactNode, useEffect, useState } from "react";
import { Route, Switch } from "wouter";
import { useProjectQuery } from "./api/queries";
import { EditorPage } from "./editor/EditorPage";
import { EndpointPage } from "./endpoint/EndpointPage";
import { ExplorePage } from "./explore/ExplorePage";
import { FilePage } from "./home/FilePage";
import { Home } from "./home/Home";
import { RunPage } from "./home/RunPage";
import { SourcePage } from "./home/SourcePage";
import { Uploads } from "./home/Uploads";
import { QueryPage } from "./query/QueryPage";
import { Preparations } from "./results/Downloads";
import { restoreDocuments } from "./state/keeping";
import { TablePage } from "./table/TablePage";
import { Questions } from "./ui/ask";
import { Notice } from "./ui/Notice";
import { Page } from "./ui/Page";
import { Toasts } from "./ui/toast";
import { nameIn } from "./ui/urls";
import { ViewerPage } from "./viewer/ViewerPage";

export function App(): ReactNode {
  const { data: project, error } = useProjectQuery();
  useEffect(() => void import("./code/Code"), []);
  const [restored, setRestored] = useState(false);
  const id = project?.id;
  useEffect(() => {
    if (id) restoreDocuments(id).finally(() => setRestored(true));
  }, [id]);
  if (!project || !restored) return error && <Notice tone="bad">{error.message}</Notice>;
  return (
    <>
      <Switch>
        <Route path="/" component={Home} />
        <Route path="/pipes/:pipe/:within?">
          {({ pipe, within = "" }) => <EditorPage key={`${pipe}/${within}`} pipe={nameIn(pipe)} within={nameIn(within)} />}
        </Route>
        <Route path="/sources/:name">{({ name }) => <SourcePage key={name} name={nameIn(name)} />}</Route>
        <Route path="/tables/:name">{({ name }) => <TablePage key={name} name={nameIn(name)} />}</Route>
        <Route path="/endpoints/:name">{({ name }) => <EndpointPage key={name} name={nameIn(name)} />}</Route>
        <Route path="/files/:path">{({ path }) => <FilePage key={path} path={nameIn(path)} />}</Route>
        <Route path="/explore" component={ExplorePage} />
        <Route path="/viewer" component={ViewerPage} />
        <Route path="/sql" component={QueryPage} />
        <Route path="/runs/:id">{({ id }) => <RunPage id={id} />}</Route>
        <Page title="Not found">
          <p className="p-6">There is no page at this address.</p>
        </Page>
      </Switch>
      <Uploads />
      <Questions />
      <Toasts />
      <Preparations />
    </>
  );
}
