import { type ComponentProps, type ReactNode, useId } from 'react';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  value: string;
  onChange(value: string): void;
}

type InputProps = Omit<ComponentProps<'input'>, 'value' | 'onChange'>;

export function TextField({
  label,
  hint,
  onChange,
  suggestions,
  ...input
}: FieldProps & InputProps & { suggestions?: readonly string[] }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        aria-describedby={`${id}-hint`}
        list={suggestions && `${id}-list`}
        autoComplete="off"
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
      <small id={`${id}-hint`}>{hint}</small>
    </div>
  );
}

/** `options` maps each value to its label. */
export function SelectField({
  label,
  hint,
  value,
  onChange,
  options,
}: FieldProps & { options: Record<string, string> }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        className="input"
        aria-describedby={`${id}-hint`}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      >
        {Object.entries(options).map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      <small id={`${id}-hint`}>{hint}</small>
    </div>
  );
}
