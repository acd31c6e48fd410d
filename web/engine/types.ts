/** The JSON that Python takes, as far as the page uses it. */

/** A whole number, null for the default, or whatever else the user typed. */
export type Count = number | string | null;

export interface CatalogEntry {
  name: string;
  digest: string;
  config: { max_classes: number };
  /** The URL of its graphs, and of its weights unless it has a checkpoint. */
  folder: string;
  /** The URL of a checkpoint that this browser keeps, which Python converts as it loads. */
  checkpoint?: string;
}
