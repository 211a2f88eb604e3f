//! A vector that a forward pass updates, and an optimiser does not.

use burn::module::{
    Content, Devices, Module, ModuleDisplay, ModuleDisplayDefault, ModuleMapper, ModuleVisitor, Param,
};
use burn::tensor::{Device, Tensor};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Clones share it. Anything that changes a module, such as `map` or `train`, gives the result its own.
///
/// Burn's `RunningState` is changed in place by `map`, so one network could not serve as the template of
/// both the live and the averaged weights.
#[derive(Clone, Debug)]
pub(crate) struct Buffer(Arc<Mutex<Param<Tensor<1>>>>);

impl Buffer {
    pub(crate) fn new(start: Param<Tensor<1>>) -> Self {
        Self(Arc::new(Mutex::new(start.set_require_grad(false))))
    }

    /// Without autodiff.
    pub(crate) fn get(&self) -> Tensor<1> {
        self.param().val().without_autodiff()
    }

    pub(crate) fn set(&self, value: Tensor<1>) {
        let mut param = self.lock();
        *param = Param::initialized(param.id, value.without_autodiff());
    }

    fn param(&self) -> Param<Tensor<1>> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Param<Tensor<1>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Module for Buffer {
    fn visit<V: ModuleVisitor>(&self, visitor: &mut V) {
        self.param().visit(visitor);
    }

    fn map<M: ModuleMapper>(self, mapper: &mut M) -> Self {
        Self::new(Module::map(self.param(), mapper))
    }

    fn collect_devices(&self, devices: Devices) -> Devices {
        self.param().collect_devices(devices)
    }

    fn to_device(self, device: &Device) -> Self {
        Self::new(self.param().to_device(device))
    }

    fn fork(self, device: &Device) -> Self {
        Self::new(self.param().fork(device))
    }

    fn train(self) -> Self {
        Self::new(self.param().train())
    }

    fn valid(&self) -> Self {
        Self::new(self.param().valid())
    }

    fn materialize(self) -> Self {
        self
    }
}

impl ModuleDisplayDefault for Buffer {
    fn content(&self, content: Content) -> Option<Content> {
        self.param().content(content)
    }
}

impl ModuleDisplay for Buffer {}
