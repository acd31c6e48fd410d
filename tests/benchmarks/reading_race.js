// Reads the chosen file with each reader in turn. reading_in_chrome.py loads this into the page.

/** Numbers and dates as Float64Array and all else as codes, by the first filled cell. */
function typedColumn(rows, position) {
  const first = rows.find((row) => row[position] !== "")[position];
  const convert = /^\d{4}-\d\d-\d\d/.test(first) ? Date.parse : Number;
  if (!Number.isNaN(convert(first))) {
    const values = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) {
      values[at] = rows[at][position] === "" ? Number.NaN : convert(rows[at][position]);
    }
    return values;
  }
  const [levels, codes] = [new Map(), new Int32Array(rows.length)];
  for (let at = 0; at < rows.length; at++) {
    if (!levels.has(rows[at][position])) levels.set(rows[at][position], levels.size);
    codes[at] = levels.get(rows[at][position]);
  }
  return codes;
}

async function withPapa() {
  const file = document.querySelector("input").files[0];
  const { data } = await new Promise((complete) => Papa.parse(file, { skipEmptyLines: true, complete }));
  const rows = data.slice(1);
  return data[0].map((_, position) => typedColumn(rows, position))[0].length;
}

const withFoldwise = async () => JSON.parse(await foldwise.readChosenFile({})).result.rows;

async function timed(read) {
  const started = performance.now();
  const rows = await read();
  return { rows, seconds: (performance.now() - started) / 1000 };
}

globalThis.race = async () => ({ ours: await timed(withFoldwise), papa: await timed(withPapa) });
