//! Links every plugin that ships with ubdi. A crate registers its plugins only if it is named.

use ubdi_best_of as _;
use ubdi_clusters as _;
use ubdi_consensus as _;
use ubdi_contrastive as _;
use ubdi_gan as _;
use ubdi_gromov_wasserstein as _;
use ubdi_icp as _;
use ubdi_idr as _;
use ubdi_lexical as _;
use ubdi_mmd as _;
use ubdi_normalize as _;
use ubdi_procrustes as _;
use ubdi_rcsls as _;
use ubdi_reweight as _;
use ubdi_sdi as _;
use ubdi_sinkhorn as _;
use ubdi_spectral as _;
use ubdi_topics as _;
use ubdi_vecmap_init as _;
use ubdi_wasserstein_procrustes as _;
use ubdi_wgan as _;
