// Where pasted text and dropped files go.
import { lazy } from 'react';
import type { App } from '../store/app.ts';
import { applyText } from './apply-text.ts';

const ImportDialog = lazy(() => import('./ImportDialog.tsx'));

export const IMPORT_DRAFT = 'import';

export function showImport(app: App): void {
  app.showDialog(<ImportDialog />);
}

/** Good YAML is applied at once. Bad YAML opens in the editor, with its faults marked. */
export async function receiveText(app: App, text: string, source = 'what you pasted'): Promise<boolean> {
  const problems = await app.attempt(() => applyText(app, text));
  if (problems?.length === 0) return true;
  app.setDraft(IMPORT_DRAFT, text);
  app.showDialog(<ImportDialog key={text} title={`Could not apply ${source}`} problems={problems} />);
  return false;
}

export async function receiveFiles(app: App, files: readonly File[]): Promise<void> {
  await app.attempt(async () => {
    const { decodeText } = await import('../../kube/manifests/index.ts');
    const texts = await Promise.all(files.map(async (file) => decodeText(new Uint8Array(await file.arrayBuffer()))));
    const text = texts.length === 1 ? texts[0] : texts.map((part, i) => `# ${files[i].name}\n${part}`).join('\n---\n');
    if (files.length > 0 && (await receiveText(app, text, files.map(({ name }) => name).join(', ')))) app.showDialog();
  });
}
