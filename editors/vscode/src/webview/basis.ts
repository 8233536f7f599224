// Says what the numbers in a view rest on.

import type { Basis } from "../protocol";
import { element } from "./dom";

export function drawBasis(bases: (Basis | undefined)[]): HTMLElement[] {
  const given = bases.flatMap((basis) => basis?.flags ?? []).map(({ flag, origin }) => `With ${flag}, from ${origin}.`);
  const absent = [...new Set(bases.flatMap((basis) => basis?.assumed_absent ?? []))];
  const assumed = absent.length > 0 ? [`With the compiler's defaults; ${absent.join(" or ")} would change this.`] : [];
  return [...new Set([...given, ...assumed])].map((line) => element("p", "quiet", line));
}
