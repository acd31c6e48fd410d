import { render } from "preact";
import { Engine } from "../engine/engine";
import { App } from "./App";

render(<App engine={new Engine()} />, document.body);
