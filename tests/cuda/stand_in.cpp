#include "cuda/stand_in.hpp"

#include <algorithm>
#include <mutex>
#include <set>
#include <span>

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/native/Resize.h>
#include <ATen/ops/_sparse_csr_tensor_unsafe.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/library.h>

namespace hgcn::test {
namespace {

constexpr c10::DeviceType kType = c10::DeviceType::PrivateUse1;
constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);
const c10::Device kDevice(kType, 0);

std::mutex transfers_mutex;
std::vector<std::string> transfers;
/// While an operator runs on the CPU, the copies that take it there are not the caller's.
thread_local int fallback_depth = 0;

void record_transfer(const std::string& name) {
  if (fallback_depth == 0) {
    const std::scoped_lock lock(transfers_mutex);
    transfers.push_back(name);
  }
}

struct InFallback {
  InFallback() { ++fallback_depth; }
  ~InFallback() { --fallback_depth; }
};

struct Allocator : c10::Allocator {
  at::DataPtr allocate(std::size_t bytes) override {
    at::DataPtr memory = c10::GetDefaultCPUAllocator()->allocate(bytes);
    memory.unsafe_set_device(kDevice);
    return memory;
  }
  void copy_data(void* target, const void* source, std::size_t bytes) const override {
    default_copy_data(target, source, bytes);
  }
};
Allocator allocator;

/// One device with one stream, on which everything has always finished.
struct Guard : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kType; }
  c10::Device exchangeDevice(c10::Device /*device*/) const override { return kDevice; }
  c10::Device getDevice() const override { return kDevice; }
  void setDevice(c10::Device /*device*/) const override {}
  void uncheckedSetDevice(c10::Device /*device*/) const noexcept override {}
  c10::Stream getStream(c10::Device /*device*/) const override {
    return c10::Stream(c10::Stream::DEFAULT, kDevice);
  }
  c10::Stream exchangeStream(c10::Stream stream) const override { return stream; }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  void record(void** /*event*/, const c10::Stream& /*stream*/, c10::DeviceIndex /*index*/,
              c10::EventFlag /*flag*/) const override {}
  void block(void* /*event*/, const c10::Stream& /*stream*/) const override {}
};

struct Generator : c10::GeneratorImpl {
  Generator() : GeneratorImpl(kDevice, kKeys) {}
  void set_current_seed(std::uint64_t seed) override { on_cpu.set_current_seed(seed); }
  std::uint64_t current_seed() const override { return on_cpu.current_seed(); }
  std::uint64_t seed() override { return on_cpu.seed(); }
  void set_offset(std::uint64_t /*offset*/) override {}
  std::uint64_t get_offset() const override { return 0; }
  void set_state(const c10::TensorImpl& state) override {
    on_cpu.unsafeGetGeneratorImpl()->set_state(state);
  }
  c10::intrusive_ptr<c10::TensorImpl> get_state() const override {
    return on_cpu.unsafeGetGeneratorImpl()->get_state();
  }
  Generator* clone_impl() const override {
    auto* copy = new Generator;
    copy->on_cpu = on_cpu.clone();
    return copy;
  }

  at::Generator on_cpu = at::detail::createCPUGenerator();
};

struct Hooks : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
  const at::Generator& getDefaultGenerator(c10::DeviceIndex /*index*/) const override {
    static const at::Generator generator = at::make_generator<Generator>();
    return generator;
  }
  void resizePrivateUse1Bytes(const c10::Storage& storage, std::size_t bytes) const override {
    at::native::resize_bytes_cpu(storage.unsafeGetStorageImpl(), bytes);
  }
};

/// The same memory as a CPU tensor.
at::Tensor on_host(const at::Tensor& tensor) {
  return tensor.is_cpu() ? tensor
                         : at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(),
                                         tensor.options().device(at::kCPU));
}

at::Tensor copy_from(const at::Tensor& source, const at::Tensor& target, bool /*non_blocking*/) {
  if (source.device() != target.device()) {
    record_transfer(source.is_cpu() ? "copy to the device" : "copy to the host");
  }
  on_host(target).copy_(on_host(source));
  return target;
}

at::Tensor copy_from_and_resize(const at::Tensor& source, const at::Tensor& target) {
  return copy_from(source, target.resize_(source.sizes()), false);
}

at::Tensor empty(at::IntArrayRef size, std::optional<at::ScalarType> type,
                 std::optional<at::Layout> /*layout*/, std::optional<at::Device> /*device*/,
                 std::optional<bool> /*pinned*/, std::optional<at::MemoryFormat> format) {
  return at::detail::empty_generic(size, &allocator, kKeys, c10::dtype_or_default(type), format);
}

at::Tensor empty_strided(at::IntArrayRef size, at::IntArrayRef strides,
                         std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
                         std::optional<at::Device> /*device*/, std::optional<bool> /*pinned*/) {
  return at::detail::empty_strided_generic(size, strides, &allocator, kKeys,
                                           c10::dtype_or_default(type));
}

/// Lets an operator that only handles shapes run as it would for the CPU, on the device's tensors.
template <c10::DispatchKey Key>
void run_as(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  op.redispatchBoxed(c10::DispatchKeySet(Key), stack);
}

void check_device(const std::string& op, const c10::IValue& value) {
  if (value.isList()) {
    for (const c10::IValue& item : value.toListRef()) {
      check_device(op, item);
    }
  } else if (value.isTensor() && value.toTensor().defined()) {
    const at::Tensor& tensor = value.toTensor();
    const bool indexing = op == "aten::index" || op.find("index_put") != std::string::npos;
    if (indexing && (tensor.is_cpu() ? tensor.dim() > 0 : tensor.scalar_type() == at::kBool)) {
      record_transfer(op);
    } else {
      TORCH_CHECK(!tensor.is_cpu() || tensor.dim() == 0, op, " got tensors on two devices");
    }
  }
}

void run_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  // The host waits for these, because it needs a value, or the size of the result.
  static const std::set<std::string> waited_for = {"aten::_local_scalar_dense",
                                                   "aten::equal",
                                                   "aten::nonzero",
                                                   "aten::masked_select",
                                                   "aten::bincount",
                                                   "aten::_unique2",
                                                   "aten::unique_consecutive",
                                                   "aten::repeat_interleave"};
  const c10::FunctionSchema& schema = op.schema();
  const auto* alias = schema.returns().empty() ? nullptr : schema.returns()[0].alias_info();
  if ((alias != nullptr && !alias->isWrite()) || schema.name() == "aten::resize_" ||
      schema.name() == "aten::set_") {
    run_as<c10::DispatchKey::CPU>(op, stack);
    return;
  }
  if (waited_for.contains(schema.name())) {
    record_transfer(schema.name());
  }
  for (c10::IValue& value : std::span(*stack).last(schema.arguments().size())) {
    check_device(schema.name(), value);
    if (value.isGenerator()) {
      const at::Generator generator = value.toGenerator();
      TORCH_CHECK(generator.device() == kDevice, schema.name(),
                  " got the generator of another device");
      value = generator.get<Generator>()->on_cpu;
    }
  }
  const InFallback guard;
  at::native::cpu_fallback(op, stack);
}

at::Tensor sparse_times_dense(const at::Tensor& sparse, const at::Tensor& dense) {
  check_device("aten::mm", dense);
  const InFallback guard;
  const at::Tensor matrix = at::_sparse_csr_tensor_unsafe(
      sparse.crow_indices().cpu(), sparse.col_indices().cpu(), sparse.values().cpu(),
      sparse.sizes(), sparse.options().device(at::kCPU));
  return matrix.mm(dense.cpu()).to(kDevice);
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("_has_compatible_shallow_copy_type",
               [](const at::Tensor&, const at::Tensor&) { return true; });
  library.impl("_copy_from", copy_from);
  // Its out= form, which would run otherwise, warns of resizing its own result.
  library.impl("mse_loss", torch::CppFunction::makeFromBoxedFunction<run_on_cpu>());
  library.impl("_copy_from_and_resize", copy_from_and_resize);
}
TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<run_on_cpu>());
}
TORCH_LIBRARY_IMPL(aten, SparseCsrPrivateUse1, library) {
  library.impl("mm", sparse_times_dense);
  for (const char* part : {"crow_indices", "col_indices", "values"}) {
    library.impl(
        part, torch::CppFunction::makeFromBoxedFunction<run_as<c10::DispatchKey::SparseCsrCPU>>());
  }
}

}  // namespace

c10::Device stand_in_device() {
  static std::once_flag registered;
  std::call_once(registered, [] {
    static Guard guard;
    static Hooks hooks;
    c10::register_privateuse1_backend("standin");
    c10::SetAllocator(kType, &allocator);
    const c10::impl::DeviceGuardImplRegistrar registrar(kType, &guard);
    at::RegisterPrivateUse1HooksInterface(&hooks);
  });
  return kDevice;
}

std::vector<std::string> take_transfers() {
  const std::scoped_lock lock(transfers_mutex);
  return std::exchange(transfers, {});
}

}  // namespace hgcn::test
