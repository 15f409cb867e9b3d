import { useRef, useState, type ReactNode } from 'react';
import { post, useRead } from '../api.ts';
import { Ask } from '../parts/dialog.tsx';
import { Diff } from '../parts/diff.tsx';
import { PageHead } from '../parts/page-head.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { When } from '../parts/when.tsx';
import type { VersionList } from '../shapes.ts';
import { go, hrefOf, Link, useRoute } from '../shell/router.tsx';

type Version = VersionList['versions'][number];
const PAGE = 50;

export function Versions(): ReactNode {
  const { params } = useRoute();
  const read = useRead<VersionList>('admin/config/versions');
  const [said, setSaid] = useState('');
  const notice = useRef<HTMLParagraphElement>(null);

  async function rollBack(to: number): Promise<void> {
    const { version, changed } = await post<{ version: number; changed: boolean }>('admin/config/rollback', {
      version: to,
    });
    await read.mutate();
    setSaid(
      changed
        ? `Version ${version} is now active, with the rows of version ${to}.`
        : `Version ${version} already has these rows, and stays active.`,
    );
    go(hrefOf('versions', { version }));
    setTimeout(() => notice.current?.focus());
  }

  return (
    <div className="page fill">
      <PageHead title="Versions" about="Every published configuration, and what changed in it." />
      <p role="status" className="notice" ref={notice} tabIndex={-1}>
        {said || null}
      </p>
      <Loaded read={read}>
        {({ versions }) => {
          const chosen =
            versions.find(({ version }) => `${version}` === params.version) ??
            versions.find(({ active }) => active) ??
            versions[0];
          if (!chosen)
            return <Empty title="Nothing is published">Publish a pack with “turnkeep config apply”.</Empty>;
          return (
            <div className="split versions">
              <List versions={versions} chosen={chosen} />
              <Changes versions={versions} chosen={chosen} base={params.from} rollBack={rollBack} />
            </div>
          );
        }}
      </Loaded>
    </div>
  );
}

function List({ versions, chosen }: { versions: Version[]; chosen: Version }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <nav className="card panel version-list" aria-label="Versions">
      {versions.slice(0, shown).map(({ version, note, createdAt, active }) => (
        <Link key={version} href={hrefOf('versions', { version })} aria-current={version === chosen.version}>
          <span className="row between">
            <strong>Version {version}</strong>
            {active && <span className="tag good">Active</span>}
          </span>
          <small>
            {note && `${note} · `}
            <When at={createdAt} />
          </small>
        </Link>
      ))}
      {versions.length > shown && (
        <button className="small earlier" onClick={() => setShown(shown + PAGE)}>
          Show older versions
        </button>
      )}
    </nav>
  );
}

interface ChangesProps {
  versions: Version[];
  chosen: Version;
  base: string | undefined;
  rollBack: (to: number) => Promise<void>;
}

function Changes({ versions, chosen: { version }, base, rollBack }: ChangesProps): ReactNode {
  const active = versions.find((each) => each.active)?.version;
  const others = versions.map((each) => each.version).filter((other) => other !== version);
  const from = others.find((other) => `${other}` === base) ?? others.find((other) => other < version);
  return (
    <section className="card panel" aria-label="Changes">
      <header className="panel-part">
        <div className="row between">
          <h2>Version {version}</h2>
          <div className="row">
            {others.length > 0 && (
              <label className="check">
                Changes since
                <select
                  value={from ?? ''}
                  onChange={(event) => go(hrefOf('versions', { version, from: event.target.value }))}
                >
                  {from === undefined && <option value="">Choose…</option>}
                  {others.map((other) => (
                    <option key={other} value={other}>
                      Version {other}
                    </option>
                  ))}
                </select>
              </label>
            )}
            <Link className="button" href={hrefOf('flow', { version })}>
              Show flows
            </Link>
            {version !== active && (
              <Ask
                key={version}
                label="Roll back to this"
                verb="Roll back"
                title={`Roll back to version ${version}?`}
                tone="danger"
                act={() => rollBack(version)}
              >
                <p>
                  Its rows are published again as a new version. Flows that are under way finish on the
                  version they began with.
                </p>
                {active !== undefined && (
                  <div className="inset" tabIndex={0} role="region" aria-label="What will change">
                    <Diff from={active} to={version} />
                  </div>
                )}
              </Ask>
            )}
          </div>
        </div>
      </header>
      {from === undefined ? (
        <Empty title="The first version">There is no earlier one to compare it with.</Empty>
      ) : (
        <Diff from={from} to={version} />
      )}
    </section>
  );
}
