from sklearn.metrics import average_precision_score, roc_auc_score

from ..harness import Outcome, Settings, timed


def areas(settings: Settings, _positive_share: float) -> Outcome:
    scores, labels = settings.load("scores")
    seconds, (auroc, auprc) = timed(
        lambda: (roc_auc_score(labels, scores), average_precision_score(labels, scores))
    )
    return Outcome(seconds, {"AUROC": auroc, "AUPRC": auprc})
