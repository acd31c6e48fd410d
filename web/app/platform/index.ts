/** The parts of the page that concern the browser and not the table. */

export { Notices } from "./Notices";
export { workOffline } from "./offline/installing";
export { StatusBar } from "./StatusBar";
