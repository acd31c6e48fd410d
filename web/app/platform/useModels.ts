import type { CatalogEntry } from "../../engine/weights/catalog";
import { listModels } from "../../engine/weights/catalog";
import { useStored } from "./useWatched";

/** The models that can run here, the preferred ones first. */
export const useModels = (): CatalogEntry[] => useStored(listModels) ?? [];
