"""The coverage of a batch whose cases are taken to pass."""

from handrail.testing.coverage import CoverageMeter


def measure(batch):
    meter = CoverageMeter(batch)
    for suite in batch.suites:
        for case in suite.cases:
            meter.add(case)
    return meter.measure()
