from sklearn.cluster import DBSCAN
from sklearn.neighbors import KNeighborsClassifier

from tests.benchmarks.peers import Peer, scikit


def stored_and_left_out(data):
    """Our fit includes the leave-one-out vote, so the peer finds each point's neighbours too."""
    model = KNeighborsClassifier(5).fit(data.points, data.labels)
    model.kneighbors()
    return model


PEERS = [
    Peer("knn", "scikit-learn", stored_and_left_out, {"k": 5}, KNeighborsClassifier.predict),
    scikit("dbscan", DBSCAN(eps=0.4, min_samples=10), eps=0.4, min_points=10),
]
