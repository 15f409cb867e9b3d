import { useRef, useState, type SyntheticEvent } from 'react';

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void;
  /** `run`, for a form. */
  submit: (event: SyntheticEvent, ...args: Args) => void;
  busy: boolean;
  error: Error | undefined;
}

/** Runs one request at a time, so a double click does not send two. */
export function useAction<Args extends unknown[]>(act: (...args: Args) => Promise<unknown>): Action<Args> {
  const running = useRef(false);
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  function run(...args: Args): void {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    void act(...args)
      .then(
        () => setState({ busy: false }),
        (error: Error) => setState({ busy: false, error }),
      )
      .finally(() => (running.current = false));
  }
  function submit(event: SyntheticEvent, ...args: Args): void {
    event.preventDefault();
    run(...args);
  }
  return { run, submit, busy: state.busy, error: state.error };
}
