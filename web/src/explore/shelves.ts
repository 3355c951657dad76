import { answer, api } from "../api/client";
import { queryClient } from "../api/queries";
import type { PresentSaved, PresentShelf, View } from "../api/schema";

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export const savedAt = (all: PresentSaved[], { folder, name }: PresentShelf): PresentSaved | undefined =>
  all.find((saved) => sameName(saved.folder, folder) && sameName(saved.name, name));

/** The list is fresh when this ends, so that the caller can go to what it has changed. */
async function changed(change: Promise<unknown>): Promise<void> {
  await change;
  queryClient.setQueryData(["saved-views"], await answer(api.GET("/api/saved-views")));
}

export const saveView = ({ folder, name }: PresentShelf, view?: View): Promise<void> =>
  changed(answer(api.PUT("/api/saved-views", { body: { folder, name, view } })));

export const deleteView = (shelf: PresentShelf): Promise<void> => saveView(shelf);

export const moveView = ({ folder, name }: PresentShelf, to: PresentShelf): Promise<void> =>
  changed(answer(api.POST("/api/saved-views/moves", { body: { from: { folder, name }, to } })));
