import { type ReactNode, useRef } from 'react';
import type { Problem } from '../../workers/calls/manifests.ts';
import { useApp } from '../store/hooks.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { applyText } from './apply-text.ts';
import { ManifestEditor } from './ManifestEditor.tsx';
import { IMPORT_DRAFT, receiveFiles } from './receive.tsx';

export default function ImportDialog({
  title = 'Import',
  problems,
}: {
  title?: string;
  problems?: readonly Problem[];
}): ReactNode {
  const app = useApp();
  const picker = useRef<HTMLInputElement>(null);
  const apply = async (text: string): Promise<Problem[]> => {
    const found = await applyText(app, text);
    if (found.length === 0) app.showDialog();
    return found;
  };
  return (
    <Dialog title={title} wide>
      <p className="muted">Paste manifests here, or drop files anywhere. Nothing leaves this browser.</p>
      <ManifestEditor
        id={IMPORT_DRAFT}
        label="Manifests to apply"
        original=""
        apply={apply}
        firstProblems={problems}
        autoFocus
      >
        <Button onClick={() => picker.current?.click()}>Choose files…</Button>
      </ManifestEditor>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        aria-label="Files to import"
        onChange={({ target }) => void receiveFiles(app, [...(target.files ?? [])])}
      />
    </Dialog>
  );
}
