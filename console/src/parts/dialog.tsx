import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { Problem } from './states.tsx';
import { useAction } from './use-action.ts';

interface Props {
  /** Of the button that opens it. */
  label: string;
  title: string;
  /** Of the button that acts. Default: `label`. */
  verb?: string;
  tone?: 'primary' | 'danger';
  /** Whether the opening button has the tone too. */
  prominent?: boolean;
  /** Gets the dialog's fields. If it fails, the dialog stays open with the cause. */
  act: (fields: Record<string, string | undefined>) => Promise<unknown>;
  children: ReactNode;
}

/** A button that asks before it acts. */
export function Ask(props: Props): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className={props.prominent ? (props.tone ?? 'primary') : undefined}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {props.label}
      </button>
      {open && <Dialog {...props} closed={() => setOpen(false)} />}
    </>
  );
}

function Dialog({
  label,
  title,
  verb = label,
  tone = 'primary',
  act,
  children,
  closed,
}: Props & { closed: () => void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => dialog.current?.showModal(), []);
  const action = useAction(async (form: HTMLFormElement) => {
    await act(Object.fromEntries(new FormData(form)) as Record<string, string>);
    dialog.current?.close();
  });
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={closed}>
      <form className="stack" onSubmit={(event) => action.submit(event, event.currentTarget)}>
        <h2 id={heading}>{title}</h2>
        {children}
        <Problem error={action.error} />
        <div className="row end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button className={tone} aria-disabled={action.busy}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
