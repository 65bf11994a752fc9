"""The same seeded expressions give the same values, shapes and dtypes in the sandbox as here, on 64-bit Linux."""

import joblib
import numpy as np
import pytest
from conftest import value

PRELUDE = """
import importlib, pickle, warnings
from io import BytesIO
import numpy as np, pandas as pd, scipy, sklearn, sklearn.utils.random
warnings.simplefilter("ignore")

class Packages(dict):
    "Imports a part of SciPy or scikit-learn, or statsmodels, when an expression names it."
    def __missing__(self, name):
        if name in ("sm", "smf"):
            return importlib.import_module("statsmodels.api" if name == "sm" else "statsmodels.formula.api")
        for package in sklearn, scipy:
            if name in package.__all__:
                return importlib.import_module(f"{package.__name__}.{name}")
        raise KeyError(name)

def facts(result):
    if scipy.sparse.issparse(result):
        return [str(result.tocsr().indices.dtype), facts(result.toarray())]
    if isinstance(result, (tuple, list)):
        return [facts(part) for part in result]
    array = np.asarray(result)
    numbers = [array.real, array.imag] if array.dtype.kind == "c" else array
    return {"dtype": str(array.dtype), "values": np.asarray(numbers).tolist()}

def evaluate(source):
    rng = np.random.default_rng(0)
    X, A, B = rng.normal(size=(80, 4)), rng.normal(size=(6, 6)), rng.normal(size=(45, 45))
    # Rounded, since a product's last digits differ, and they decide between a tree's equally good splits.
    y = (X @ [1, -2, 0, 0.5] + rng.normal(size=80)).round(6)
    names = dict(globals(), rng=rng, X=X, y=y, A=A, B=B, x=np.linspace(0, 3, 80), kind=np.digitize(y, [-1, 1]))
    names.update(S=A @ A.T + np.eye(6), Z=A + 1j * A.T, image=rng.integers(0, 9, (12, 12)))
    names.update(G=scipy.sparse.csr_array(abs(B) * (abs(B) > 1.5) + np.eye(45)))
    names.update(table=pd.DataFrame({"y": y, "a": X[:, 0], "b": X[:, 1], "g": names["kind"]}))
    return facts(eval(source, names, Packages()))
"""

SCIPY = """
stats.describe(y)
stats.ttest_ind(X[:, 0], y, equal_var=False)[:]
stats.mannwhitneyu(X[:9, 0], y[:7])[:], stats.wilcoxon(y)[:], stats.kendalltau(kind, y)[:], stats.shapiro(y)[:]
stats.chi2_contingency(image + 1)[:], stats.fisher_exact([[80000, 2], [70000, 50]])[:], stats.ks_2samp(x, y)[:]
stats.linregress(x, y)[:], stats.spearmanr(X)[:], stats.mode(image)[:], stats.rankdata(kind, method="min")
stats.tukey_hsd(*X.T[:3, :9]).pvalue, stats.geninvgauss.cdf(1, 2, 3), stats.genhyperbolic.cdf(1, 0.5, 2, 1)
stats.gamma.fit(y**2, floc=0), stats.t.ppf([0.1, 0.975], 7), stats.binom.cdf(3 * 10**9, 6 * 10**9, 0.5)
stats.binom.rvs(10**11, 0.5, size=3, random_state=1), stats.poisson.rvs(4, size=5, random_state=1)
stats.norm.rvs(size=4, random_state=2), stats.nchypergeom_fisher.rvs(90, 40, 30, 2, size=5, random_state=3)
stats.multivariate_normal(cov=S).rvs(2, random_state=4), stats.random_table([9, 7], [6, 10]).rvs(random_state=5)
stats.bootstrap([y], np.mean, n_resamples=99, rng=6).confidence_interval, stats.gaussian_kde(y)(x[:5])
stats.qmc.Sobol(3, rng=7).random(8), stats.qmc.Halton(2, rng=8).random(5, workers=2)
stats.qmc.Halton(2, scramble=False).fast_forward(1000).random(3), stats.qmc.discrepancy(abs(X) % 1, workers=-1)
stats.binned_statistic(x, y, bins=4)[:], stats.theilslopes(y, x)[:], stats.somersd(kind, y > 0).statistic
special.factorial(np.arange(12), exact=True) ** 2, special.comb(70, 35), special.stirling2([9], [4])
special.gammaln(x), special.jv(2, x), special.erfinv(x / 4), special.lambertw(x, 1), special.hyp2f1(1, 2, 3.5, -x)
special.eval_legendre(np.arange(9), 0.3), special.bdtr(3, np.arange(4, 9), 0.4), special.spherical_jn([1, 2], 0.7)
special.roots_hermite(5), special.ellip_harm_2(5, 8, 2, 1, 10), special.sph_harm_y(2, 1, 0.3, 0.4), special.zeta(3)
integrate.quad(np.exp, -np.inf, 1)[0], integrate.dblquad(np.hypot, 0, 1, 1, 2)[0], integrate.simpson(y, x=x)
integrate.odeint(lambda v, t: [v[1], -v[0]], [0, 1], x[:9])
[integrate.solve_ivp(lambda t, v: -v, (0, 1), [1], method).y for method in ("RK45", "LSODA", "BDF", "Radau")]
[integrate.ode(lambda t, v: -v).set_integrator(name).set_initial_value(1).integrate(1) for name in ("vode", "dopri5")]
[optimize.minimize(optimize.rosen, [0, 0], method=m, tol=1e-12).x.round(3) for m in ("BFGS", "L-BFGS-B", "SLSQP")]
[optimize.minimize(lambda v: sum((v - 2) ** 2), [0, 0], method=m).x.round(2) for m in ("TNC", "COBYLA", "Powell")]
optimize.minimize(optimize.rosen, [0, 0], (), "trust-krylov", optimize.rosen_der, optimize.rosen_hess).x.round(3)
optimize.curve_fit(lambda t, a, b: a * t + b, x, y)[0].round(5), optimize.least_squares(lambda v: v**2 - 2, 1).x
optimize.brentq(np.cos, 0, 3), optimize.fsolve(np.cos, 1), optimize.nnls(X, y), optimize.linear_sum_assignment(B)
optimize.linprog([-1, -2], [[1, 1], [1, 3]], [4, 6]).x
optimize.milp([-3, -4], integrality=1, constraints=([[2, 3], [3, 1]], 0, [13, 11])).fun
optimize.differential_evolution(optimize.rosen, [(0, 2)] * 2, rng=1, maxiter=5, polish=False).x
optimize.isotonic_regression(y).blocks, optimize.direct(optimize.rosen, [(0, 2)] * 2, maxiter=9).x
linalg.lu(A), linalg.qr(A, pivoting=True), linalg.svd(A), abs(linalg.eigh(S)[1]), linalg.det(Z)
linalg.inv(Z), linalg.solve(S, A, assume_a="pos"), linalg.lstsq(X, y), linalg.expm(A), linalg.sqrtm(S), linalg.logm(S)
linalg.schur(A, sort="lhp"), linalg.eigvals(A, S), linalg.ldl(S), linalg.solve_sylvester(A, S, A), linalg.pinv(X)
linalg.eigvals(image * 10**10), np.diag(linalg.schur(image * 10**10)[0]), linalg.solve_toeplitz(x[1:7], y[:6])
np.sort(abs(np.diag(linalg.schur(image, "complex")[0]))), linalg.rsf2csf(np.triu(image), image)
linalg.qz(image, image.T, "complex")[0].dtype.name
linalg.cho_factor(S)[0], sparse.linalg.splu(G.tocsc()).shape, sparse.linalg.spilu(G.tocsc()).solve(y[:45])
[linalg.blas.dtrmm(2, B, B, side, lower, trans) for side in (0, 1) for lower in (0, 1) for trans in (0, 1)]
[linalg.blas.strmm(2, B.round(), B.round(), side, 1, trans) for side in (0, 1) for trans in (0, 1)]
linalg.blas.zdotc(Z[0], Z[1]), linalg.blas.dznrm2(Z[0]), linalg.blas.dsymm(1, B, B), linalg.blas.ddot(x, y, 9, 0, -2)
linalg.blas.dtbmv(1, np.ones((2, 300_000)), np.ones(600_000), incx=2).sum()
sparse.linalg.spsolve(G, y[:45]), sparse.linalg.splu(G.tocsc()).perm_c, G @ G.T, G.astype(int).sum(axis=0)
np.sort(sparse.linalg.eigsh(G + G.T, 3, rng=1)[0]), sparse.linalg.svds(G, 2, solver="propack", maxiter=45, rng=1)[1]
sparse.csgraph.dijkstra(G, return_predecessors=True), sparse.csgraph.connected_components(G, connection="strong")
sparse.csgraph.minimum_spanning_tree(G), sparse.random_array((9, 9), density=0.2, rng=1), G.tolil()[2:9, ::2]
sparse.coo_array(([10**10], ([2**31 + 5], [1]))).coords, G.argmax(axis=1)
spatial.KDTree(X).query(X[:5] + 0.1, 3, workers=2), spatial.KDTree(X).count_neighbors(spatial.KDTree(X), [1, 2])
spatial.ConvexHull(X[:, :2]).vertices, spatial.Delaunay(X[:9, :2]).simplices, spatial.distance.pdist(A, "cityblock")
spatial.transform.Rotation.random(2, rng=1).as_matrix(), spatial.distance.cdist(A, S, "cosine")
scipy.cluster.hierarchy.fcluster(scipy.cluster.hierarchy.ward(X), 4, "maxclust"), scipy.cluster.vq.kmeans2(X, 3, rng=1)
interpolate.CubicSpline(x, y)(x / 2), interpolate.UnivariateSpline(x, y, s=300)(x), interpolate.make_splrep(x, y)(x / 2)
interpolate.griddata(X[:, :2], y, A[:, :2] / 4, "cubic"), interpolate.interpn([x[:6]] * 2, A, [[0.1, 0.05]])
fft.fft(y, workers=2), fft.dctn(B), fft.next_fast_len(1001), scipy.fftpack.rfft(y)
signal.find_peaks(y, prominence=1)[0], signal.filtfilt(*signal.butter(3, 0.2), y), signal.medfilt2d(A)
signal.convolve2d(image * 10**9, image), signal.max_len_seq(4)[0], signal.resample_poly(y, 2, 3), signal.welch(y)
ndimage.gaussian_filter(B, 1), ndimage.label(image > 4), ndimage.uniform_filter1d(y, 4, origin=-1), ndimage.zoom(A, 2)
ndimage.minimum_filter1d(y, 3, origin=1), ndimage.median_filter(image, 3), ndimage.distance_transform_edt(image)
ndimage.correlate1d(y, [1, 2, 3], origin=-1), ndimage.fourier_shift(Z, 1), len(ndimage.find_objects(image))
scipy.io.savemat(file := BytesIO(), {"a": image}) or scipy.io.loadmat(file)["a"]
scipy.io.mmwrite(file := BytesIO(), G) or scipy.io.mmread(BytesIO(file.getvalue()))
"""

SCIKIT_LEARN = """
preprocessing.StandardScaler().fit_transform(X), preprocessing.OneHotEncoder().fit_transform(image)
preprocessing.LabelEncoder().fit_transform(list("cabca")), preprocessing.PolynomialFeatures().fit_transform(G[:4, :5])
preprocessing.TargetEncoder(cv=3, shuffle=False).fit(image, y[:12]).transform(image)
impute.KNNImputer().fit_transform(X)
model_selection.train_test_split(kind, random_state=0, stratify=kind), sklearn.utils.shuffle(kind, random_state=1)
sklearn.utils.random.sample_without_replacement(10**10, 4, random_state=1), sklearn.utils.murmurhash3_32("fuel")
linear_model.LinearRegression().fit(X, y).coef_, linear_model.Ridge().fit(X, y).coef_
linear_model.Lars().fit(X, y).coef_
linear_model.Lasso(0.1, selection="random", random_state=1).fit(X, y).coef_
[linear_model.LogisticRegression(solver=s, random_state=1).fit(X, y > 0).coef_ for s in ("lbfgs", "liblinear", "saga")]
linear_model.SGDClassifier(random_state=1).fit(X, kind).coef_, linear_model.QuantileRegressor(alpha=0).fit(X, y).coef_
svm.SVC().fit(X, kind).decision_function(X), svm.SVR().fit(G, y[:45]).predict(G), svm.SVC().fit(X, kind).support_
tree.DecisionTreeClassifier(random_state=1).fit(X, kind).tree_.feature
pickle.loads(pickle.dumps(tree.DecisionTreeRegressor(max_depth=3, random_state=1).fit(G, y[:45]))).apply(G)
ensemble.RandomForestClassifier(20, random_state=1, n_jobs=-1).fit(X, kind).predict_proba(X)
ensemble.RandomForestRegressor(20, random_state=1, n_jobs=2).fit(X, y).feature_importances_
ensemble.ExtraTreesRegressor(9, random_state=1).fit(X, y).predict(A[:, :4])
ensemble.GradientBoostingRegressor(n_estimators=9, random_state=1).fit(X, y).predict(X)
ensemble.HistGradientBoostingClassifier(max_iter=9, random_state=1).fit(X, kind).predict_proba(X)
ensemble.IsolationForest(n_estimators=9, random_state=1).fit(X).score_samples(X)
cluster.KMeans(3, random_state=1, n_init=4).fit(X).labels_, cluster.MiniBatchKMeans(3, random_state=1).fit(X).labels_
cluster.DBSCAN(1.2).fit(X).labels_, cluster.AgglomerativeClustering(3, linkage="single").fit(X).labels_
cluster.HDBSCAN(3).fit(X).probabilities_, mixture.GaussianMixture(2, random_state=1).fit(X).means_
decomposition.PCA(2).fit_transform(X), decomposition.TruncatedSVD(random_state=1).fit_transform(G)
decomposition.NMF(2, random_state=1).fit_transform(abs(X))
decomposition.LatentDirichletAllocation(2, random_state=1).fit_transform(image)
[neighbors.NearestNeighbors(algorithm=a, n_jobs=2).fit(X).kneighbors() for a in ("brute", "kd_tree", "ball_tree")]
np.sort(neighbors.NearestNeighbors(radius=2, algorithm="brute").fit(X).radius_neighbors(X)[1][0])
manifold.TSNE(max_iter=250, random_state=1).fit_transform(X).shape, isotonic.isotonic_regression(y)
metrics.confusion_matrix(kind, y > 0), metrics.roc_auc_score(y > 0, x), metrics.silhouette_score(X, kind)
metrics.adjusted_mutual_info_score(kind, y > 0), metrics.pairwise_distances(G, metric="manhattan", n_jobs=2)
model_selection.cross_val_score(naive_bayes.GaussianNB(), X, kind, n_jobs=-1)
model_selection.GridSearchCV(linear_model.Ridge(), {"alpha": [99, 1, 9]}, n_jobs=4).fit(X, y).best_index_
feature_extraction.text.TfidfVectorizer().fit_transform(["one two two", "two three"])
feature_extraction.text.HashingVectorizer(n_features=8).transform(["one two two"])
datasets.load_iris().data, datasets.load_digits().target, datasets.make_classification(9, random_state=1)
datasets.dump_svmlight_file(X, y, file := BytesIO()) or datasets.load_svmlight_file(BytesIO(file.getvalue()))[1]
neural_network.MLPRegressor(hidden_layer_sizes=[5], max_iter=9, random_state=1).fit(X, y).predict(X)
"""

STATSMODELS = """
(fit := smf.ols("y ~ a * b + C(g)", table).fit()).params, fit.pvalues, sm.stats.anova_lm(fit)
sm.Logit(y > 0, X).fit(disp=0).bse, sm.GLM(kind, X, sm.families.Poisson()).fit().params, sm.RLM(y, X).fit().params
sm.tsa.ARIMA(y, order=(1, 0, 1)).smooth([0, 0.5, 0.2, 1]).forecast(3), sm.tsa.adfuller(y)[:2], sm.tsa.acf(y)
sm.tsa.ARIMA(y, order=(1, 0, 0)).fit().params.round(2), sm.tsa.STL(y, period=4).fit().trend, sm.robust.scale.qn_scale(y)
sm.tsa.Holt(y, initialization_method="heuristic").fit(0.3, 0.1).forecast(2), sm.nonparametric.lowess(y, x)
sm.tsa.MarkovRegression(y, 2).smooth([0.8, 0.3, -1, 1, 2]).smoothed_marginal_probabilities
"""


def assert_same(found, expected):
    if isinstance(expected, dict):
        assert found["dtype"] == expected["dtype"]
        assert np.shape(found["values"]) == np.shape(expected["values"])
        if expected["dtype"].startswith(("float", "complex")):
            np.testing.assert_allclose(found["values"], expected["values"], rtol=1e-6, atol=1e-9)
        else:
            assert found == expected
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_same(*pair)
    else:
        assert found == expected


@pytest.mark.parametrize("source", [line for line in (SCIPY + SCIKIT_LEARN + STATSMODELS).splitlines() if line])
def test_a_result_is_that_of_linux(box, source):
    names = {}
    exec(PRELUDE, names)
    with joblib.parallel_config("sequential"):
        expected = names["evaluate"](source)
    assert_same(value(box, f"{PRELUDE}\nevaluate(source)", inputs={"source": source}), expected)
