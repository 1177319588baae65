import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from tests.benchmarks.peers import scikit

PEERS = [
    scikit("adaboost", AdaBoostClassifier(n_estimators=50), rounds=50),
    scikit("forest", RandomForestClassifier(100), trees=100),
    scikit("qda", QuadraticDiscriminantAnalysis()),
    scikit("naive-bayes", GaussianNB()),
    scikit("logistic", LogisticRegression(C=np.inf)),
    scikit("lda", LinearDiscriminantAnalysis()),
    scikit("tree", DecisionTreeClassifier()),
]
