// What the page has loaded before these scripts.
import Plot from "uplot";

declare global {
  export import uPlot = Plot;

  /** Every stored commit, oldest first. Only a case's page has them. */
  const culpritCommits: { hash: string; name: string; subject: string; author: string; date: string }[];
}
