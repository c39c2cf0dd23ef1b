import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import type { Ref } from '../../insight/workload.ts';
import { splitKey } from '../../kube/meta.ts';
import { useDisplayNames } from '../store/display-names.ts';
import { useApp, useAppState, useQuery } from '../store/hooks.ts';
import { useLatest } from '../store/use-latest.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { plural } from '../ui/format.ts';
import './search.css';

const ROW_HEIGHT = 34;
const STEPS: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1, PageDown: 9, PageUp: -9 };

function Result({ found: { kind, key } }: { found: Ref }): ReactNode {
  const named = useDisplayNames();
  const node = useAppState(({ rows }) => (kind === 'Pod' ? rows.pods.get(key)?.node : undefined));
  const { name, namespace } = splitKey(key);
  return (
    <>
      <strong className="truncate">{named(name)}</strong>{' '}
      <span className="muted truncate">
        {kind}
        {namespace && ` in ${named(namespace)}`}
        {node && `, on ${node}`}
      </span>
    </>
  );
}

export default function SearchDialog(): ReactNode {
  const app = useApp();
  const id = useId();
  const [text, setText] = useState('');
  const [active, setActive] = useState(0);
  // The list holds still while it is read, whatever the cluster does.
  const { data, error } = useQuery('search', 'find', [text], { live: false });
  const { refs, total } = useLatest(data) ?? { refs: [], total: 0 };
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: refs.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });

  function open(ref: Ref | undefined): void {
    if (!ref) return;
    const isOnMap = ref.kind === 'Pod' || ref.kind === 'Node';
    app.showDialog();
    app.select(ref);
    if (isOnMap) app.set({ view: 'map', sought: ref });
  }

  function moveTo(index: number): void {
    const within = Math.max(0, Math.min(refs.length - 1, index));
    setActive(within);
    list.scrollToIndex(within);
  }

  async function onKeyDown(event: KeyboardEvent): Promise<void> {
    const step = STEPS[event.key];
    if (step === undefined && event.key !== 'Enter') return;
    event.preventDefault();
    if (step) moveTo(active + step);
    // Enter may come before the answer to the last letter.
    else open((data ?? (await app.attempt(() => app.calls.search.find(text))))?.refs.at(active));
  }

  const count = total > refs.length ? `The first ${refs.length.toLocaleString('en')} of ` : '';
  return (
    <Dialog title="Search">
      <input
        className="input"
        role="combobox"
        aria-label="Name, kind or namespace"
        aria-expanded={refs.length > 0}
        aria-controls={id}
        aria-activedescendant={refs.length > 0 ? `${id}-${active}` : undefined}
        placeholder="Name, kind or namespace"
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          moveTo(0);
        }}
        onKeyDown={(event) => void onKeyDown(event)}
      />
      <div className="search-results" ref={scroller} tabIndex={-1}>
        <ul id={id} role="listbox" aria-label="Results" aria-busy={!data} style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => (
            <li
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === active}
              aria-posinset={index + 1}
              aria-setsize={refs.length}
              style={{ top: start, height: ROW_HEIGHT }}
              onClick={() => open(refs[index])}
            >
              <Result found={refs[index]} />
            </li>
          ))}
        </ul>
      </div>
      <p className="muted small" role="status">
        {error ??
          (text.trim() ? count + plural(total, 'object') : 'Words narrow it down: “pod web”, “svc kube-system”.')}
      </p>
    </Dialog>
  );
}
