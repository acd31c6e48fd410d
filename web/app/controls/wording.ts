/** Python's messages name the command line's options. The page names its own controls in their place. */

/** Only those whose label is not simply the option's name. */
const CONTROLS: Record<string, string> = {
  target: "Column to predict",
  task: "Treat it as",
  positive: "Class to look for",
  exclude: "Columns to predict from",
  keep: "Columns to predict from",
  group: "Identified by",
  time: "Time column",
  horizon: "How far ahead",
  holdout: "One holdout",
  shares: "One holdout",
  ensemble: "Ensemble members",
  budget: "Seconds for TabICL",
  calendar: "Let the models use its weekday and month",
  top: "Rows to flag",
  kind: "Kind of case",
  passed: "Pass or fail",
  trials: "A case passes if",
  rubric: "The rubric",
  probability: "Probabilities",
  predictions: "Choose a file of predictions",
  source: "Choose the evaluated table",
  history: "Choose the history",
  feature: "The columns that were clustered",
  k: "Items that count",
  "min-cases": "Fewest of a class",
  "skip-blank": "Skip blank predictions",
  missing: "Also missing",
  "skip-row": "Rows to skip",
  "first-row": "First data row",
  "last-row": "Last data row",
  quote: "Quote mark",
  decimal: "Decimal mark",
};

const PHRASES: [RegExp, string][] = [
  [/--threshold must be a rate above/, "“Pass rate needed” must be a rate above"],
  [/give --trials none/, "set --trials to “There are no trials”"],
  [
    /`foldwise inspect` with --target gives the reasons, and --keep/,
    "--keep gives the reasons, and a tick there",
  ],
  [/Say which with --date-order dmy or --date-order mdy/, "Say which"],
  [/take the column out of --keep/, "untick the column under --keep"],
  [/^--costs takes(.*), such as 1,5; not .*/, "The costs are$1."],
  [/--forecast and --horizon/, "--horizon"],
  [/with --rows/, "in another table"],
  [/predict without \(--exclude\)/, "predict without, under --exclude"],
  [/ with `foldwise split`/, ""],
  [/choose regression \(--task regression\)/, "set --task to “An amount”"],
  [/choose --task regression/, "set --task to “Numbers”"],
  [/choose --task multiclass/, "set --task to “Several classes”"],
  [/Leave out --task\b/, "Set --task to “Whatever fits”"],
];

/** A user's own text is in double quotes, so it is matched first and left as it is. */
const OPTION = new RegExp(
  [
    /(?<quoted>"[^"]*")/,
    /(?<aside> \((?:--|`foldwise )(?:'[^']*'|"[^"]*"|[^)])*\))/,
    /(?<type>--type(?: "[^"]*"| '[^']*'(?:"'"'[^']*')*)?)/,
    /(?<![\w-])--(?<name>[a-z]+(?:-[a-z]+)*)(?: "?(?:CLASS|LABEL)=(?:COL|[^"]*"))?/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

export function inPageWords(message: string): string {
  const phrased = PHRASES.reduce((text, [phrase, plain]) => text.replace(phrase, plain), message);
  return phrased.replace(OPTION, (_match, quoted, aside, type, name: string) => {
    if (quoted || aside) return quoted ?? "";
    if (type) return "the menu under the column’s name";
    return `“${CONTROLS[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ")}”`;
  });
}

/** A report, or anything else with findings, as the page shows it. Saved files keep Python's words. */
export function withPageWords<Holder extends { findings: { message: string; remedy: string | null }[] }>(
  holder: Holder,
): Holder {
  const findings = holder.findings.map((finding) => ({
    ...finding,
    message: inPageWords(finding.message),
    remedy: finding.remedy && inPageWords(finding.remedy),
  }));
  return { ...holder, findings };
}
