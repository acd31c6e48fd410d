/** Numbers and names as people read them. */

const MODEL_TITLES: Record<string, string> = { tabicl: "TabICL", constant: "Constant guess" };

export const modelTitle = (name: string): string => MODEL_TITLES[name] ?? name;

export const count = (value: number): string => Math.round(value).toLocaleString("en");

export const counted = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export function score(value: number | null | undefined): string {
  if (value == null) return "undefined";
  const size = Math.abs(value);
  const digits =
    size >= 1000 ? count(value) : size > 0 && size < 0.001 ? value.toExponential(1) : value.toFixed(3);
  return digits.replace(/^-/, "−");
}

export const span = ([low, high]: [number, number]): string => `${score(low)} to ${score(high)}`;

export const duration = (seconds: number): string =>
  seconds < 10 ? `${seconds.toFixed(2)} s` : roughly(seconds);

export function roughly(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
