import { navigate } from "wouter/use-browser-location";

// The router decodes an address once by itself, which would make a name's own % ambiguous.
const part = (name: string): string => encodeURIComponent(name.replaceAll("%", "%25"));

/** The name that a part of a route stands for. */
export function nameIn(routePart: string): string {
  try {
    return decodeURIComponent(routePart);
  } catch {
    return routePart;
  }
}

export function pipeUrl(pipe: string, within = "", node = ""): string {
  return `/pipes/${part(pipe)}${within && `/${part(within)}`}${node && `?${new URLSearchParams({ node })}`}`;
}

export const sourceUrl = (name: string): string => `/sources/${part(name)}`;
export const tableUrl = (name: string, tab = ""): string => `/tables/${part(name)}${tab && `?tab=${tab}`}`;
export const endpointUrl = (name: string): string => `/endpoints/${part(name)}`;
export const fileUrl = (path: string, line?: number): string => `/files/${part(path)}${line ? `?line=${line}` : ""}`;
export const runUrl = (id: string): string => `/runs/${id}`;
export const exploreUrl = "/explore";
export const sqlUrl = "/sql";
export const viewerUrl = (source = ""): string => `/viewer${source && `?${new URLSearchParams({ source })}`}`;
export const savedViewUrl = (folder: string, view: string): string =>
  `/viewer?${new URLSearchParams(folder ? { folder, view } : { view })}`;
export const go = (url: string): void => navigate(url);

/** A pipe opens on its canvas, and any other definition as text. */
export const definitionUrl = (file: string, line?: number): string =>
  file.startsWith("pipes/") ? pipeUrl(nameOfFile(file)) : fileUrl(file, line);

/** A pipe's or a template's name is that of its file. */
export const nameOfFile = (path: string): string => path.replace(/^.*\/|\.[^.]*$/g, "");
