"""Speed and memory measurements. See docs/performance.md."""
