import type { Forecast } from "../../engine/generated";

export function toneOf({ accuracy }: Forecast): string {
  if (accuracy?.is_beyond_luck) return "good";
  return accuracy?.is_better === false ? "caution" : "";
}

export function ForecastLead({ forecast }: { forecast: Forecast }) {
  return (
    <>
      <p class="verdict-sentence">{forecast.sentence}</p>
      {forecast.basis && <p>{forecast.basis}</p>}
    </>
  );
}
