"""The classifiers, and the trees that regress."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.benchmarks.peers import scikit

PEERS = [
    scikit("adaboost", AdaBoostClassifier(n_estimators=50), rounds=50),
    scikit("forest", RandomForestClassifier(100), trees=100),
    scikit("qda", QuadraticDiscriminantAnalysis()),
    scikit("naive-bayes", GaussianNB()),
    scikit("logistic", LogisticRegression(C=np.inf)),
    scikit("softmax", LogisticRegression(C=np.inf)),
    scikit("lda", LinearDiscriminantAnalysis()),
    scikit("tree", DecisionTreeClassifier()),
    scikit("regression-tree", DecisionTreeRegressor(max_depth=3), max_depth=3),
    scikit(
        "gradient-boosting",
        GradientBoostingRegressor(n_estimators=30, learning_rate=0.2, max_depth=2),
        rounds=30,
        learning_rate=0.2,
        max_depth=2,
    ),
    # One epoch is what ours takes on these points when it is left to choose.
    scikit("perceptron", Perceptron(max_iter=1, tol=None), epochs=1),
    scikit(
        "mlp",
        MLPClassifier(6, "tanh", alpha=0, batch_size=1000, learning_rate_init=0.15, max_iter=100, n_iter_no_change=100),
        units=6,
        learning_rate=0.15,
        epochs=100,
    ),
]
