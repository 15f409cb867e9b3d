import type { ReactNode } from 'react';
import { useRead } from '../api.ts';
import type { VersionDiff } from '../shapes.ts';
import { Empty, Loaded } from './states.tsx';
import { counted } from './values.tsx';

const SIGNS: Record<string, [tone: string, name: string]> = {
  '+': ['good', 'added'],
  '-': ['bad', 'removed'],
  '~': ['warn', 'changed'],
};

function rowsIn(lines: string[]): { sign: string; title: string; columns: string[] }[] {
  const rows: ReturnType<typeof rowsIn> = [];
  for (const line of lines) {
    if (line.startsWith(' ')) rows.at(-1)?.columns.push(line.trim());
    else rows.push({ sign: line[0]!, title: line.slice(2), columns: [] });
  }
  return rows;
}

export function Diff({ from, to }: { from: number; to: number }): ReactNode {
  return (
    <Loaded read={useRead<VersionDiff>('admin/config/diff', { from, to }, { revalidateOnFocus: false })}>
      {({ lines, omitted }) =>
        lines.length === 0 ? (
          <Empty title="No difference">
            Versions {from} and {to} have the same rows.
          </Empty>
        ) : (
          <ul className="diff" aria-label={`Changes from version ${from} to ${to}`}>
            {rowsIn(lines).map(({ sign, title, columns }, index) => (
              <li key={index}>
                <div className="row">
                  <span className={`tag ${SIGNS[sign]![0]}`}>{SIGNS[sign]![1]}</span>
                  <code>{title}</code>
                </div>
                {columns.length > 0 && <pre>{columns.join('\n')}</pre>}
              </li>
            ))}
            {omitted > 0 && <li className="muted">{counted(omitted, 'more line')} not shown.</li>}
          </ul>
        )
      }
    </Loaded>
  );
}
