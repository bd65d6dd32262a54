/** Mid tones, so that a series keeps its colour in both themes. Neighbours differ in hue and lightness. */
const SERIES = ["#6e6ade", "#12a594", "#e79d13", "#3b9eff", "#de51a8", "#71a83b", "#ec7a48", "#a06ad4"];

export const NEUTRAL = "#8b8d98";
export const BAD = "#e5484d";

export function seriesColor(index: number): string {
  return SERIES[index % SERIES.length]!;
}
