/** Small pictures of a number that stands beside them as text. Positions are shares of the width. */

const at = (share = 0): string => `${100 * Math.min(1, Math.max(0, share))}%`;

interface Props {
  value: number;
  range?: number[] | null;
  muted?: boolean;
}

export function Bar({ value, range, muted }: Props) {
  return (
    <svg class={muted ? "meter muted" : "meter"} aria-hidden="true">
      <rect class="meter-track" y="2" width="100%" height="10" rx="2" />
      <rect y="2" width={at(value)} height="10" rx="2" />
      {range && <line class="meter-error" x1={at(range[0])} x2={at(range[1])} y1="7" y2="7" />}
    </svg>
  );
}

export function Whisker({ value, range, muted }: Props) {
  return (
    <svg class={muted ? "meter muted" : "meter"} aria-hidden="true">
      <rect class="meter-track" y="6" width="100%" height="2" />
      {range && <line class="meter-range" x1={at(range[0])} x2={at(range[1])} y1="7" y2="7" />}
      <circle cx={at(value)} cy="7" r="5" />
    </svg>
  );
}
