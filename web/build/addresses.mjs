// PyScript and Pyodide name remote copies of themselves, and package indexes, as defaults that nothing here uses.
// The Chrome Web Store rejects even an unused address of code, so each becomes a path that leads nowhere.

export const withoutRemoteHosts = (code) => code.replaceAll(/https:\/\/[\w-]+(\.[\w-]+)+/g, "/not-packaged");
