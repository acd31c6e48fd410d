/** The small parts that every screen is made of. Their styles are in controls.css. */

export { Alert, Recovery, Working } from "./feedback";
export { asNumber, Checkbox, FileButton, Input, Options, Radios, Select } from "./fields";
export { Card, Dialog, Disclosure } from "./layout";
export * from "./options";
