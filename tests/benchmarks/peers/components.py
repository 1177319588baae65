from sklearn.decomposition import PCA, FastICA

from tests.benchmarks.peers import Peer

PEERS = [
    Peer("pca", "scikit-learn", lambda data: PCA(1).fit(data.points)),
    Peer("ica", "scikit-learn", lambda data: FastICA(fun="cube", random_state=0).fit(data.points)),
]
