"""The peer of `pca-dashboard analyze FILE`: the usual pandas and scikit-learn script."""

import sys

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

frame = pd.read_csv(sys.argv[1]).select_dtypes("number").dropna()
model = PCA().fit(StandardScaler().fit_transform(frame))
print(model.explained_variance_, pd.DataFrame(model.components_.T * np.sqrt(model.explained_variance_), frame.columns))
