import type { ComponentProps, ReactNode } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'quiet' | 'danger';
  compact?: boolean;
  /** Makes it an icon button with this name. */
  label?: string;
}

export function Button({ look, compact, label, className, ...rest }: ButtonProps): ReactNode {
  const classes = ['button', look, compact && 'compact', label && 'icon', className].filter(Boolean).join(' ');
  return <button type="button" className={classes} aria-label={label} title={label} {...rest} />;
}
