//! Links every plugin that ships with ubdi. A crate registers its plugins only if it is named.

use ubdi_idr as _;
use ubdi_lexical as _;
use ubdi_normalize as _;
use ubdi_procrustes as _;
use ubdi_reweight as _;
use ubdi_sdi as _;
use ubdi_spectral as _;
use ubdi_vecmap_init as _;
