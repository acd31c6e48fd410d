import { render } from "preact";
import { Engine } from "../engine/engine";
import { whyUnsupported } from "../engine/support";
import { App } from "./App";
import { Alert } from "./controls";
import { workOffline } from "./platform";

const message = whyUnsupported();
document.body.replaceChildren();
if (message) {
  render(
    <main>
      <h1>Foldwise</h1>
      <Alert failure={{ kind: "unavailable", message }} />
    </main>,
    document.body,
  );
} else {
  const engine = new Engine();
  render(<App engine={engine} />, document.body);
  void workOffline(engine.ready());
}
