import { Component, type ReactNode, Suspense } from 'react';
import { type Failure, failureOf } from '../store/failure.ts';
import { Button } from './Button.tsx';

interface Props {
  fallback?: ReactNode;
  /** For what has no place on the screen in which to say so. */
  onFailure?(error: unknown): void;
  children: ReactNode;
}

/** Around each panel: it may load late, and its failure must not take the others with it. */
export class Boundary extends Component<Props, { failure?: Failure }> {
  override state: { failure?: Failure } = {};

  static getDerivedStateFromError(error: unknown): { failure: Failure } {
    return { failure: failureOf(error) };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onFailure?.(error);
  }

  override render(): ReactNode {
    const { failure } = this.state;
    if (!failure) return <Suspense fallback={this.props.fallback}>{this.props.children}</Suspense>;
    if (this.props.onFailure) return null;
    const { text, needsReload } = failure;
    return (
      <div className="callout bad stack" role="alert">
        <p>{needsReload ? text : `This panel could not be shown: ${text}`}</p>
        <Button compact onClick={() => (needsReload ? location.reload() : this.setState({ failure: undefined }))}>
          {needsReload ? 'Reload' : 'Try again'}
        </Button>
      </div>
    );
  }
}
