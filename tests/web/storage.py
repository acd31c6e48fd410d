"""All of an origin's IndexedDB as JSON: {database: {version, stores: {store: [[key, value], ...]}}}.

A Blob is {"blob": its text}. PyScript's own databases, which stay empty, are left out.
"""

import json
from pathlib import Path

SAVED = Path(__file__).with_name("saved")

_DONE = """const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = () => reject(request.error);
});"""
_WRITE = """const revive = (_, value) => (value?.blob ? new Blob([value.blob]) : value);
for (const [name, { version, stores }] of Object.entries(JSON.parse(text, revive))) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => Object.keys(stores).map((each) => opening.result.createObjectStore(each));
    const database = await done(opening);
    for (const [store, records] of Object.entries(stores)) {
        const transaction = database.transaction(store, "readwrite");
        for (const [key, value] of records) transaction.objectStore(store).put(value, key);
        await done(transaction);
    }
    database.close();
}"""
_READ = """const all = {};
for (const { name, version } of await indexedDB.databases()) {
    if (name.startsWith("IDBMap/")) continue;
    const database = await done(indexedDB.open(name));
    all[name] = { version, stores: {} };
    for (const each of database.objectStoreNames) {
        const store = database.transaction(each).objectStore(each);
        const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
        for (const value of values) if (value.content) value.content = { blob: await value.content.text() };
        all[name].stores[each] = keys.map((key, at) => [key, values[at]]);
    }
    database.close();
}
return JSON.stringify(all);"""


def of_the_first_release():
    """What 0.1.0 stored for stored.csv. Its checkpoint is a stand-in, as a real one has 110 MB."""
    return json.loads((SAVED / "storage-0.1.0.json").read_text("utf-8"))


def values_of(stored, kind):
    return [value for key, value in stored["foldwise"]["stores"]["values"] if key[0] == kind]


def write_storage(page, databases):
    """Adds to what is there. A higher version upgrades a database, and then its stores must be new ones."""
    page.evaluate(f"async (text) => {{ {_DONE} {_WRITE} }}", json.dumps(databases))


def read_storage(page):
    return json.loads(page.evaluate(f"async () => {{ {_DONE} {_READ} }}"))


def splits_database(key, text):
    return {"foldwise-splits": {"version": 1, "stores": {"files": [[key, text]]}}}
