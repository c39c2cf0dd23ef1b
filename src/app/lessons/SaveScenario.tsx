import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../kube/text.ts';
import { parseRef } from '../../insight/workload.ts';
import { splitKey } from '../../kube/meta.ts';
import { useApp } from '../store/hooks.ts';
import type { Answer } from '../store/queries.ts';
import { Dialog } from '../ui/Dialog.tsx';
import ScenarioDialog from './ScenarioDialog.tsx';

const TITLE = 'Save as scenario';

/** The map shows a spread only for a workload in focus, so the scenario selects the one that was. */
function showing(scenario: string, focus: string | undefined): string {
  if (!focus) return scenario;
  const { kind, key } = parseRef(focus);
  const { name, namespace } = splitKey(key);
  const show = `show:\n  select: ${kind.toLowerCase()}/${name}\n  namespace: '${namespace}'\n`;
  return scenario.replace(/^(?=steps:)/m, show);
}

export default function SaveScenario(): ReactNode {
  const app = useApp();
  const [{ data, error }, setAnswer] = useState<Answer<string>>({});
  useEffect(() => {
    app.calls.scenario.fromRun(app.state.scenario?.outline.title ?? app.state.title).then(
      (text) => setAnswer({ data: showing(text, app.state.focus) }),
      (fault: unknown) => setAnswer({ error: messageOf(fault) }),
    );
  }, [app]);

  if (data === undefined) {
    return (
      <Dialog title={TITLE} wide>
        <p className={error ? 'callout bad' : 'empty'} role="status">
          {error ? `This run cannot be saved as a scenario: ${error}` : 'Playing what you did once more…'}
        </p>
      </Dialog>
    );
  }
  return (
    <ScenarioDialog title={TITLE} text={data}>
      <p className="muted">
        What you did has become steps, each with goals that hold after it. Give them titles and <code>text</code>, or
        rename <code>run</code> to <code>solution</code> to make a step an exercise. Any Secret you applied is in here
        too.
      </p>
    </ScenarioDialog>
  );
}
