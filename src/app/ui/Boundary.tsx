import { Component, type ReactNode, Suspense } from 'react';
import { messageOf } from '../../kube/text.ts';
import { Button } from './Button.tsx';

interface Props {
  fallback?: ReactNode;
  children: ReactNode;
}

/** Around each panel: it may load late, and its failure must not take the others with it. */
export class Boundary extends Component<Props, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.failure === undefined)
      return <Suspense fallback={this.props.fallback}>{this.props.children}</Suspense>;
    return (
      <div className="callout bad stack" role="alert">
        <p>This panel could not be shown: {this.state.failure}</p>
        <Button compact onClick={() => this.setState({ failure: undefined })}>
          Try again
        </Button>
      </div>
    );
  }
}
