/** Asks for the admin key, if the gateway has keys. */
import { useState, type ReactNode } from 'react';
import useSWR from 'swr';
import { jsonIn } from '../../../src/client/http/transport.ts';
import { callAs, TurnkeepError } from '../api.ts';
import { Loaded, Problem } from '../parts/states.tsx';
import { useAction } from '../parts/use-action.ts';
import { currentSession, keepSession, type Session } from '../session.ts';
import mark from './mark.svg';

const REFUSALS: Record<number, string> = {
  401: 'The gateway does not know this key.',
  403: 'This is an app’s or a user’s credential. The console needs a key from TURNKEEP_ADMIN_KEYS.',
};

export function Gate({ children }: { children: ReactNode }): ReactNode {
  const [session, setSession] = useState(currentSession);
  const access = useSWR('access.json', (path) => fetch(path).then(jsonIn<{ needsKey: boolean }>), {
    revalidateOnFocus: false,
  });
  if (session) return children;
  return (
    <Loaded read={access}>{({ needsKey }) => (needsKey ? <SignIn done={setSession} /> : children)}</Loaded>
  );
}

function SignIn({ done }: { done: (session: Session) => void }): ReactNode {
  const [key, setKey] = useState('');
  const [operator, setOperator] = useState('');
  const signIn = useAction(async () => {
    const session = { key: key.trim(), operator: operator.trim() };
    if (!/^[ -~]+$/.test(session.key)) throw new Error(REFUSALS[401]);
    if (!/^[ -~]*$/.test(session.operator)) throw new Error('Write your name in ASCII, with no accents.');
    await callAs(session, { path: 'admin/overview' }).catch((error: TurnkeepError) => {
      throw new Error(REFUSALS[error.status ?? 0] ?? error.message);
    });
    keepSession(session);
    done(session);
  });
  return (
    <main className="sign-in">
      <form className="card stack" onSubmit={signIn.submit}>
        <img src={mark} alt="" width={36} height={36} />
        <h1>Sign in to Turnkeep</h1>
        <label>
          Admin key
          <input
            type="password"
            required
            autoFocus
            autoComplete="off"
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
          <small>It is kept until this tab is closed.</small>
        </label>
        <label>
          Your name (optional)
          <input maxLength={128} value={operator} onChange={(event) => setOperator(event.target.value)} />
          <small>It is recorded with what you do.</small>
        </label>
        <Problem error={signIn.error} />
        <button className="primary" aria-disabled={signIn.busy}>
          Sign in
        </button>
      </form>
    </main>
  );
}
