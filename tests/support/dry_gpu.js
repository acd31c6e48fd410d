// Put before the worker's script. Once the network's graphs load, the GPU compiles and computes nothing, and
// `takeCounts` says what it was asked to do. Its buffers are real.
{
  const counted = { dispatches: 0, most_workgroups: 0, readbacks: 0, bytes: 0, peak_bytes: 0, log: [] };
  globalThis.takeCounts = () => {
    const taken = { ...counted };
    Object.assign(counted, { dispatches: 0, readbacks: 0, log: [] });
    return taken;
  };
  let isDry = false;

  const whenDry = (prototype, name, instead) => {
    const real = prototype[name];
    prototype[name] = function (...given) {
      return isDry ? instead(...given, () => real.apply(this, given)) : real.apply(this, given);
    };
  };
  const fetchFile = fetch;
  globalThis.fetch = (url, options) => {
    isDry ||= `${url}`.endsWith("mix_rows.onnx");
    return fetchFile(url, options);
  };

  const pipeline = { getBindGroupLayout: () => ({}) };
  whenDry(GPUDevice.prototype, "createShaderModule", () => ({}));
  whenDry(GPUDevice.prototype, "createComputePipeline", () => pipeline);
  whenDry(GPUDevice.prototype, "createComputePipelineAsync", async () => pipeline);
  whenDry(GPUDevice.prototype, "createBindGroup", () => ({}));
  whenDry(GPUComputePassEncoder.prototype, "setPipeline", () => {});
  whenDry(GPUComputePassEncoder.prototype, "setBindGroup", () => {});
  whenDry(GPUComputePassEncoder.prototype, "dispatchWorkgroups", (...counts) => {
    counted.dispatches += 1;
    counted.most_workgroups = Math.max(counted.most_workgroups, ...counts.filter(Number.isInteger));
  });
  whenDry(GPUCommandEncoder.prototype, "copyBufferToBuffer", () => {});
  whenDry(GPUBuffer.prototype, "mapAsync", (...given) => {
    counted.readbacks += 1;
    return given.at(-1)();
  });

  // A buffer counts until it is destroyed, though the garbage collector may free it sooner.
  const { createBuffer } = GPUDevice.prototype;
  const { destroy } = GPUBuffer.prototype;
  const alive = new WeakSet();
  GPUDevice.prototype.createBuffer = function (descriptor) {
    const buffer = createBuffer.call(this, descriptor);
    alive.add(buffer);
    counted.bytes += buffer.size;
    counted.peak_bytes = Math.max(counted.peak_bytes, counted.bytes);
    return buffer;
  };
  GPUBuffer.prototype.destroy = function () {
    if (alive.delete(this)) counted.bytes -= this.size;
    destroy.call(this);
  };

  console.error = (line) => isDry && counted.log.push(`${line}`);
}
