"""The classes and functions that a saved selector may contain without the user's consent.

skops itself trusts scikit-learn's public estimators, NumPy's arrays and ufuncs, and built-in containers. This list
adds the baselines' classes, and what fitted scikit-learn regressors, transformers and searches hold internally.
Names are matched exactly: a module's prefix would also admit everything that the module imports.
"""

_NAMES_BY_MODULE = {
    "aslib_mip.selectors.auto": "Auto",
    "aslib_mip.selectors.bagging": "BaggedTrees",
    "aslib_mip.selectors.clustered.embeddings": "EncodedWalks ScaledFeatures UnitScaler",
    "aslib_mip.selectors.clustered.pipeline": "DGCAC ISAC OneCluster",
    "aslib_mip.selectors.featureless": "Default Featureless FeaturelessGreedy SingleBest",
    "aslib_mip.selectors.forest": "CostSensitiveForest",
    "aslib_mip.selectors.gnn": "GNN",
    "aslib_mip.selectors.grid_search": "GridSearch",
    "aslib_mip.selectors.hydra": "Hydra",
    "aslib_mip.selectors.neighborhood": "ForestNeighborhood",
    "aslib_mip.selectors.prescheduling": "Prescheduler",
    "aslib_mip.selectors.regression": "RandomForest Regression",
    "aslib_mip.selectors.scaling": "FeatureScaler",
    "numpy": "dtype mean",
    "scipy.interpolate._bsplines": "BSpline _BSpline",
    "sklearn._loss.loss": "HalfTweedieLoss HalfTweedieLossIdentity",
    "sklearn.cluster._birch": "_CFNode _CFSubcluster",
    "sklearn.cluster._bisect_k_means": "_BisectingTree",
    "sklearn.cluster._kmeans": "_kmeans_single_elkan _kmeans_single_lloyd",
    "sklearn.compose._column_transformer": "make_column_selector",
    "sklearn.ensemble._hist_gradient_boosting.predictor": "TreePredictor",
    "sklearn.feature_selection._mutual_info": "mutual_info_regression",
    "sklearn.feature_selection._univariate_selection": "f_classif f_regression r_regression",
    "sklearn.gaussian_process.kernels": """
        ConstantKernel DotProduct Exponentiation ExpSineSquared Matern PairwiseKernel Product RationalQuadratic RBF
        Sum WhiteKernel""",
    "sklearn.impute._iterative": "IterativeImputer _ImputerTriplet",
    "sklearn.metrics._dist_metrics": """
        BrayCurtisDistance64 CanberraDistance64 ChebyshevDistance64 EuclideanDistance64 HammingDistance64
        MahalanobisDistance64 ManhattanDistance64 MinkowskiDistance64 SEuclideanDistance64""",
    "sklearn.metrics._regression": """
        d2_absolute_error_score explained_variance_score max_error mean_absolute_error mean_absolute_percentage_error
        mean_gamma_deviance mean_pinball_loss mean_poisson_deviance mean_squared_error mean_squared_log_error
        median_absolute_error r2_score root_mean_squared_error root_mean_squared_log_error""",
    "sklearn.metrics._scorer": "_MultimetricScorer _PassthroughScorer _Scorer",
    "sklearn.model_selection._search_successive_halving": """
        HalvingGridSearchCV HalvingRandomSearchCV _SubsampleMetaSplitter""",
    "sklearn.model_selection._split": """
        GroupKFold GroupShuffleSplit KFold LeaveOneOut LeavePOut RepeatedKFold ShuffleSplit TimeSeriesSplit""",
    "sklearn.neighbors._ball_tree": "BallTree",
    "sklearn.neighbors._kd_tree": "KDTree",
    "sklearn.neural_network._stochastic_optimizers": "AdamOptimizer SGDOptimizer",
    "sklearn.tree._tree": "Tree",
    "sklearn.utils._bunch": "Bunch",
}

ALLOWED_TYPES = frozenset(f"{module}.{name}" for module, names in _NAMES_BY_MODULE.items() for name in names.split())
