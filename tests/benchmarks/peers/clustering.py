import kmedoids
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, MeanShift
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KernelDensity

from tests.benchmarks.peers import Peer, scikit

K, BANDWIDTH = 4, 0.25


def tree(method):
    def fit(data):
        return fcluster(linkage(data.points, method), K, "maxclust")

    return Peer("hierarchical", f"SciPy, {method}", fit, {"linkage": method, "k": K})


def medoids(method, theirs):
    """Both start from the first points."""

    def fit(data):
        return theirs(cdist(data.points, data.points), np.arange(K))

    def params(data):
        return {"k": K, "method": method, "init": "manual", "centres": data.points[:K]}

    return Peer("kmedoids", f"kmedoids, {theirs.__name__}", fit, params)


def density(data):
    """With the threshold, which needs the density at every point."""
    model = KernelDensity(bandwidth=BANDWIDTH).fit(data.points)
    np.quantile(model.score_samples(data.points), 0.05)
    return model


PEERS = [
    *map(tree, ("ward", "single", "complete", "average")),
    medoids("alternate", kmedoids.alternating),
    medoids("pam", kmedoids.fastpam1),
    # Its kernel is flat, and has our variance at twice the radius. Binned seeds are its quick way.
    Peer(
        "mean-shift",
        "scikit-learn",
        lambda data: MeanShift(bandwidth=2 * BANDWIDTH, bin_seeding=True).fit(data.points),
        {"bandwidth": BANDWIDTH},
    ),
    Peer("kde", "scikit-learn", density, {"bandwidth": BANDWIDTH}),
    Peer(
        "kmeans",
        "scikit-learn",
        lambda data: KMeans(K, init=data.points[:K], n_init=1, tol=0).fit(data.points),
        lambda data: {"k": K, "init": "manual", "centres": data.points[:K]},
        KMeans.predict,
    ),
    scikit("em", GaussianMixture(K, tol=1e-4, max_iter=1000, random_state=0), k=K),
]
