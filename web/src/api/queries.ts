import { keepPreviousData, QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { usePainted } from "../ui/hooks";
import { answer, api } from "./client";
import type {
  PastRun,
  Place,
  PresentSaved,
  PresentView,
  PreviewOverview,
  Project,
  Specs,
  TableState,
  Versions,
  WorkspaceFunction,
  WorkspaceListedRun,
  WorkspaceReading,
} from "./schema";

export const queryClient = new QueryClient({ defaultOptions: { queries: { retry: false, networkMode: "always" } } });

/** The queries that each kind of change puts out of date. */
export const topics: Record<keyof Versions, string[]> = {
  files: ["project", "overview", "saved-views", "reading", "views", "charts", "table-columns", "table", "endpoint"],
  cache: [],
  jobs: ["runs", "table"],
  tables: ["table", "overview", "table-columns"],
};

// A run from the command line tells the server nothing.
const historyPoll = 3000;

export const useProjectQuery = (): UseQueryResult<Project> =>
  useQuery({ queryKey: ["project"], queryFn: () => answer(api.GET("/api/project")), staleTime: Infinity });

/** The app shows nothing until the project has loaded. */
export const useProject = (): Project => useProjectQuery().data as Project;
export const currentProject = (): Project => queryClient.getQueryData(["project"]) as Project;

export const useSpecs = (): Specs | undefined =>
  useQuery({ queryKey: ["specs"], queryFn: () => answer(api.GET("/api/specs")), staleTime: Infinity }).data;

export const loadFunctions = (): Promise<WorkspaceFunction[]> =>
  queryClient.ensureQueryData({ queryKey: ["functions"], queryFn: () => answer(api.GET("/api/functions")), gcTime: Infinity });

/** What is up to date changes with each run, so `lastRun` is part of the question. */
export const useOverview = (environment: string, lastRun: string): UseQueryResult<PreviewOverview> =>
  useQuery({
    queryKey: ["overview", environment, lastRun],
    queryFn: () => answer(api.GET("/api/overview", { params: { query: { environment } } })),
    placeholderData: keepPreviousData,
  });

export const useReading = (environment: string, source: string): UseQueryResult<WorkspaceReading> =>
  useQuery({
    queryKey: ["reading", environment, source],
    queryFn: ({ signal }) => answer(api.POST("/api/inspect", { body: { environment, source }, signal })),
  });

export const useTableState = (environment: string, name: string): UseQueryResult<TableState> =>
  useQuery({
    queryKey: ["table", environment, name],
    queryFn: () => answer(api.GET("/api/table", { params: { query: { environment, name } } })),
  });

export const useViews = (address: string, moves: Place["moves"]): UseQueryResult<PresentView[]> =>
  useQuery({
    queryKey: ["views", address, moves],
    queryFn: () => answer(api.POST("/api/views", { body: { address, moves } })),
    enabled: usePainted(address),
    staleTime: Infinity,
  });

export const useSavedViews = (): UseQueryResult<PresentSaved[]> =>
  useQuery({ queryKey: ["saved-views"], queryFn: () => answer(api.GET("/api/saved-views")) });

export const useRuns = (environment: string, pipe: string, limit: number): UseQueryResult<WorkspaceListedRun[]> =>
  useQuery({
    queryKey: ["runs", environment, pipe, limit],
    queryFn: () => answer(api.GET("/api/runs", { params: { query: { environment, pipe, limit } } })),
    refetchInterval: historyPoll,
  });

export const useRun = (id: string): UseQueryResult<PastRun> =>
  useQuery({
    queryKey: ["runs", id],
    queryFn: () => answer(api.GET("/api/runs/{id}", { params: { path: { id } } })),
    refetchInterval: (query) => query.state.data?.run.status === "running" && historyPoll,
  });
