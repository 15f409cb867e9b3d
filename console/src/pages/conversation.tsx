import { useState, type ReactNode } from 'react';
import { get, useRead } from '../api.ts';
import { Messages } from '../chat/messages.tsx';
import { Standing, useDetail } from '../chat/standing.tsx';
import { lastAnswered, useTranscript } from '../chat/transcript-store.ts';
import { PageHead } from '../parts/page-head.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { useAction } from '../parts/use-action.ts';
import { counted } from '../parts/values.tsx';
import { When } from '../parts/when.tsx';
import type { Overview, SavedTestFile } from '../shapes.ts';
import { hrefOf, Link } from '../shell/router.tsx';
import { TurnTrace } from '../trace/turn-trace.tsx';

function download({ fileName, yaml }: SavedTestFile): void {
  const href = URL.createObjectURL(new Blob([yaml], { type: 'application/yaml' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

export function Conversation({ id }: { id: string }): ReactNode {
  const [transcript, store] = useTranscript(id);
  const [chosen, setChosen] = useState<number>();
  const [saved, setSaved] = useState<SavedTestFile>();
  const answered = lastAnswered(transcript)?.turn ?? 0;
  const exists = !!transcript.entries?.length;
  const detail = useDetail(id, exists ? answered : undefined);
  const workflowUrl = useRead<Overview>('admin/overview').data?.workflowUrl;
  const save = useAction(async () => {
    const file = await get<SavedTestFile>(`admin/conversations/${encodeURIComponent(id)}/test`);
    download(file);
    setSaved(file);
  });
  const turn = chosen ?? (answered || transcript.entries?.[0]?.turn);

  const about = (
    <>
      <Link href={hrefOf('conversations')}>All conversations</Link>
      {detail.data && (
        <>
          {detail.data.customer && ` · Customer ${detail.data.customer}`} ·{' '}
          {counted(detail.data.turns, 'turn')} · Began <When at={detail.data.createdAt} />
        </>
      )}
    </>
  );
  return (
    <div className="page fill">
      <PageHead title={id} about={about}>
        {exists && workflowUrl && (
          <a className="button" href={workflowUrl + encodeURIComponent(id)} target="_blank" rel="noreferrer">
            Open in Temporal
          </a>
        )}
        {exists && (
          <button aria-disabled={save.busy} onClick={() => save.run()}>
            Save as test
          </button>
        )}
      </PageHead>
      <Problem error={save.error} />
      <div role="status" className="notice">
        {saved && (
          <>
            Downloaded <code>{saved.fileName}</code>. Put it in the pack’s folder and run{' '}
            <code>turnkeep test</code>.
            <ul>
              {saved.notes.map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          </>
        )}
      </div>
      <div className="split">
        <section className="card chat" aria-label="Chat">
          <Messages
            {...{ transcript, store }}
            empty={<Empty title="No such conversation">It was never begun, or it was erased.</Empty>}
            chosen={turn}
            choose={setChosen}
          />
        </section>
        {turn !== undefined && (
          <aside className="card panel" aria-label="Slots and trace">
            <Loaded read={detail}>{(data) => <Standing detail={data} />}</Loaded>
            <TurnTrace id={id} turn={turn} answered={turn <= answered} />
          </aside>
        )}
      </div>
    </div>
  );
}
