/** What Foldwise needs of a browser. Without this check, most lacks would show late, or as a wait without end. */

/** One function, which returns `i8x16.splat(0)`. */
const SIMD_MODULE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
];

type Needs = Record<string, () => unknown>;

const OF_WEBASSEMBLY: Needs = {
  "WebAssembly SIMD": () => WebAssembly.validate(new Uint8Array(SIMD_MODULE)),
  "WebAssembly exceptions": () => "Tag" in WebAssembly,
  "WebAssembly shared memory": () => new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }),
};

/** The latest to have come to browsers, of those that we use. One that has these has the earlier ones. */
const OF_SCRIPTS: Needs = {
  "Web Workers": () => Worker,
  DecompressionStream: () => new DecompressionStream("deflate-raw"),
  "Promise.withResolvers": () => Promise.withResolvers,
  "AbortSignal.any": () => AbortSignal.any,
  "Element.checkVisibility": () => Element.prototype.checkVisibility,
};

/** What this browser lacks and what to do about it, if it lacks anything. */
export function whyUnsupported(): string | undefined {
  const lacks = [
    ...("WebAssembly" in globalThis ? unmet(OF_WEBASSEMBLY) : ["WebAssembly"]),
    ...unmet(OF_SCRIPTS),
  ];
  if (lacks.length === 0) return undefined;
  return (
    `Foldwise cannot run in this browser, which lacks ${lacks.join(" and ")}. ` +
    "Use a current Chrome, Edge or Firefox. If this is one, a security setting or an extension may be the cause."
  );
}

function unmet(needs: Needs): string[] {
  return Object.entries(needs).flatMap(([name, probe]) => {
    try {
      return probe() ? [] : [name];
    } catch {
      return [name];
    }
  });
}
