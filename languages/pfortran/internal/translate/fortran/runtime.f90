! What @ and {} need from MPI. A statement with @ names its route; then a rank calls pf_send if pf_sends is set, and
! pf_receive if pf_stores is. A send copies its values and never waits, so that exchanges in place are safe.
module pf_runtime
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_int8_t, c_loc, c_ptr, c_size_t
  use, intrinsic :: iso_fortran_env, only: error_unit, output_unit
  use mpi
  implicit none
  private
  public :: pf_start, pf_finish, pf_stop, pf_synchronize, pf_address, pf_fill, pf_unknown
  public :: pf_from, pf_between, pf_shift, pf_pairs, pf_pair, pf_send, pf_receive, pf_send_shape, pf_receive_shape
  public :: pf_reduce, pf_plan, pf_exchange
  public :: mpi_integer, mpi_integer8, mpi_real, mpi_double_precision, mpi_logical
  public :: mpi_sum, mpi_prod, mpi_max, mpi_min, mpi_land, mpi_lor, mpi_lxor, mpi_band, mpi_bor, mpi_bxor

  integer, public, protected :: myproc, nproc, nproc0, cubedim
  logical, public, protected :: pf_sends, pf_stores
  ! What pf_receive_shape was told: the number of values, and the bytes in each.
  integer, public, protected :: pf_count, pf_width
  integer, public, parameter :: pf_everyone = -1

  character(:), allocatable :: source_file
  integer :: line, ierror

  ! The current route. This rank gets the value of source, and its own goes to the readers.
  integer, parameter :: nobody = -1
  logical :: broadcasts
  integer :: source, reader_count
  integer, allocatable :: readers(:)
  ! The value that this rank has sent to itself.
  integer(c_int8_t), allocatable :: kept(:)
  integer :: kept_bytes

  ! Sends that may be unfinished, from the oldest to the newest.
  type message
    integer(c_int8_t), allocatable :: bytes(:)
    integer :: request
    type(message), pointer :: next => null()
  end type
  type(message), pointer :: oldest => null(), newest => null()

  ! This rank's steps in a reduction by an operator of the program's.
  integer, parameter :: give = 1, combine = 2, take = 3
  integer :: actions(70), peers(70), steps, steps_done

  interface
    function memcpy(to, from, bytes) bind(c)
      import :: c_ptr, c_size_t
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
      type(c_ptr) :: memcpy
    end function
  end interface

  ! It hides a constant, so that an operation without a value, such as 1/0, is no error until it is reached.
  interface pf_unknown
    module procedure unknown_integer, unknown_long, unknown_real, unknown_double
  end interface

contains

  subroutine pf_start(file)
    character(*), intent(in) :: file
    call mpi_init(ierror)
    call mpi_comm_rank(mpi_comm_world, myproc, ierror)
    call mpi_comm_size(mpi_comm_world, nproc, ierror)
    nproc0 = nproc - 1
    cubedim = bit_size(nproc0) - leadz(nproc0)
    source_file = file
    allocate (readers(nproc))
  end subroutine

  subroutine pf_finish()
    do while (associated(oldest))
      call mpi_wait(oldest%request, mpi_status_ignore, ierror)
      oldest => oldest%next
    end do
    flush (output_unit)
    call mpi_finalize(ierror)
  end subroutine

  subroutine pf_stop(code)
    character(*), intent(in) :: code
    if (code /= '') write (error_unit, '(2a)') 'STOP ', code
    call pf_finish()
    stop
  end subroutine

  subroutine fail(before, first, between, second)
    character(*), intent(in) :: before, between
    integer, intent(in) :: first, second
    write (error_unit, '(2a, i0, a, i0, 2a, i0, a, i0)') &
      source_file, ':', line, ': rank ', myproc, ': ', before, first, between, second
    flush (error_unit)
    call mpi_abort(mpi_comm_world, 1, ierror)
  end subroutine

  subroutine pf_synchronize()
    flush (output_unit)
    call mpi_barrier(mpi_comm_world, ierror)
  end subroutine

  logical function is_rank(address)
    integer, intent(in) :: address
    is_rank = address >= 0 .and. address < nproc
  end function

  integer function pf_address(at, address)
    integer, intent(in) :: at, address
    line = at
    if (.not. is_rank(address)) call fail('the address @', address, ' is outside 0 to ', nproc0)
    pf_address = address
  end function

  ! a = b@from
  subroutine pf_from(at, from)
    integer, intent(in) :: at, from
    call pf_pairs(at)
    source = pf_address(at, from)
    broadcasts = .true.
    pf_sends = myproc == from
    pf_stores = .true.
  end subroutine

  ! a@to = b@from
  subroutine pf_between(at, to, from)
    integer, intent(in) :: at, to, from
    call pf_pairs(at)
    call pf_pair(pf_address(at, to), pf_address(at, from))
  end subroutine

  ! a@myProc = b@(myProc + distance)
  subroutine pf_shift(at, distance)
    integer, intent(in) :: at, distance
    call pf_pairs(at)
    call pf_pair(myproc, myproc + distance)
    if (distance /= 0) call pf_pair(myproc - distance, myproc)
  end subroutine

  ! Starts a route without pairs.
  subroutine pf_pairs(at)
    integer, intent(in) :: at
    line = at
    source = nobody
    reader_count = 0
    broadcasts = .false.
    pf_sends = .false.
    pf_stores = .false.
  end subroutine

  subroutine pf_pair(to, from)
    integer, intent(in) :: to, from
    if (.not. (is_rank(to) .and. is_rank(from))) return
    if (to == myproc) then
      if (pf_stores) call fail('this rank can store only one value, but gets those of ranks ', source, ' and ', from)
      source = from
      pf_stores = .true.
    else if (from == myproc) then
      reader_count = reader_count + 1
      readers(reader_count) = to
    end if
    if (from == myproc) pf_sends = .true.
  end subroutine

  subroutine pf_send(values, count, width)
    type(*), target, intent(in) :: values(*)
    integer, intent(in) :: count, width
    integer :: i
    do i = 1, reader_count
      call post(c_loc(values), count*width, readers(i))
    end do
    if (source == myproc) call keep(c_loc(values), count*width)
  end subroutine

  subroutine pf_receive(values, count, width)
    type(*), target :: values(*)
    integer, intent(in) :: count, width
    integer(c_int8_t), pointer, contiguous :: bytes(:)
    if (source == myproc) then
      call check_length(kept_bytes, count, width)
      call copy_kept(kept, c_loc(values))
    else if (.not. broadcasts) then
      call collect(c_loc(values), count, width, source)
    end if
    if (broadcasts) then
      call c_f_pointer(c_loc(values), bytes, [count*width])
      call mpi_bcast(bytes, count*width, mpi_byte, source, mpi_comm_world, ierror)
    end if
  end subroutine

  subroutine pf_send_shape(count, width)
    integer, intent(in) :: count, width
    call pf_send([count, width], 2, 4)
  end subroutine

  subroutine pf_receive_shape()
    integer :: both(2)
    call pf_receive(both, 2, 4)
    pf_count = both(1)
    pf_width = both(2)
  end subroutine

  subroutine check_length(bytes, count, width)
    integer, intent(in) :: bytes, count, width
    if (bytes /= count*width) call fail('lengths differ: the value has ', bytes/width, ' elements, not ', count)
  end subroutine

  subroutine copy(to, from, bytes)
    type(c_ptr), intent(in) :: to, from
    integer, intent(in) :: bytes
    type(c_ptr) :: same
    if (bytes > 0) same = memcpy(to, from, int(bytes, c_size_t))
  end subroutine

  subroutine copy_kept(buffer, to)
    integer(c_int8_t), target, intent(in) :: buffer(*)
    type(c_ptr), intent(in) :: to
    call copy(to, c_loc(buffer), kept_bytes)
  end subroutine

  subroutine copy_into(buffer, from, bytes)
    integer(c_int8_t), allocatable, target, intent(inout) :: buffer(:)
    type(c_ptr), intent(in) :: from
    integer, intent(in) :: bytes
    if (allocated(buffer)) then
      if (size(buffer) < bytes) deallocate (buffer)
    end if
    if (.not. allocated(buffer)) allocate (buffer(bytes + 8))
    call copy(c_loc(buffer), from, bytes)
  end subroutine

  subroutine keep(values, bytes)
    type(c_ptr), intent(in) :: values
    integer, intent(in) :: bytes
    call copy_into(kept, values, bytes)
    kept_bytes = bytes
  end subroutine

  ! A message's tag is its source line, which shows the receiver if the ranks are at different statements.
  integer function tag()
    tag = mod(line, 32768)
  end function

  subroutine post(values, bytes, to)
    type(c_ptr), intent(in) :: values
    integer, intent(in) :: bytes, to
    type(message), pointer :: m
    logical :: finished
    finished = .false.
    if (associated(oldest)) call mpi_test(oldest%request, finished, mpi_status_ignore, ierror)
    if (finished) then
      m => oldest
      oldest => m%next
      m%next => null()
    else
      allocate (m)
    end if
    if (associated(oldest)) then
      newest%next => m
    else
      oldest => m
    end if
    newest => m
    call copy_into(m%bytes, values, bytes)
    call mpi_isend(m%bytes, bytes, mpi_byte, to, tag(), mpi_comm_world, m%request, ierror)
  end subroutine

  subroutine collect(values, count, width, from)
    type(c_ptr), intent(in) :: values
    integer, intent(in) :: count, width, from
    integer(c_int8_t), pointer, contiguous :: bytes(:)
    integer :: status(mpi_status_size), arrived
    call c_f_pointer(values, bytes, [count*width])
    call mpi_recv(bytes, count*width, mpi_byte, from, mpi_any_tag, mpi_comm_world, status, ierror)
    if (status(mpi_tag) /= tag()) call fail('statements differ: rank ', from, ' sent from line ', status(mpi_tag))
    call mpi_get_count(status, mpi_byte, arrived, ierror)
    call check_length(arrived, count, width)
  end subroutine

  ! values = F{values} for a built-in F, on the root or on everyone.
  subroutine pf_reduce(values, count, width, datatype, operation, root)
    type(*), target :: values(*)
    integer, intent(in) :: count, width, datatype, operation, root
    integer(c_int8_t), pointer, contiguous :: bytes(:)
    call keep(c_loc(values), count*width)
    call c_f_pointer(c_loc(values), bytes, [count*width])
    if (root == pf_everyone) then
      call mpi_allreduce(kept, bytes, count, datatype, operation, mpi_comm_world, ierror)
    else
      call mpi_reduce(kept, bytes, count, datatype, operation, root, mpi_comm_world, ierror)
    end if
  end subroutine

  ! Plans a reduction in Gong's own order: a butterfly for everyone, and a tree for one root.
  subroutine pf_plan(at, root)
    integer, intent(in) :: at, root
    integer :: core, bit, k
    line = at
    steps = 0
    steps_done = 0
    if (root == pf_everyone) then
      core = 2**(bit_size(nproc) - 1 - leadz(nproc))
      call add_step(mod(myproc, core) + core, mod(myproc, core), combine)
      do k = 0, merge(trailz(core) - 1, -1, myproc < core)
        call add_step(myproc, ieor(myproc, 2**k), combine)
        call add_step(ieor(myproc, 2**k), myproc, combine)
      end do
      call add_step(mod(myproc, core), mod(myproc, core) + core, take)
    else
      do k = cubedim - 1, 0, -1
        bit = 2**k
        call add_step(mod(myproc, bit) + bit, mod(myproc, bit), combine)
      end do
      if (root /= 0) call add_step(0, root, take)
    end if
  end subroutine

  subroutine add_step(from, to, on_arrival)
    integer, intent(in) :: from, to, on_arrival
    if (max(from, to) >= nproc .or. myproc /= from .and. myproc /= to) return
    steps = steps + 1
    actions(steps) = merge(give, on_arrival, myproc == from)
    peers(steps) = merge(to, from, myproc == from)
  end subroutine

  ! Follows the plan until two operands are to be combined into lower, and is false once lower has the result.
  logical function pf_exchange(lower, higher, count, width)
    type(*), target :: lower(*), higher(*)
    integer, intent(in) :: count, width
    integer :: peer
    pf_exchange = .false.
    do while (steps_done < steps .and. count > 0 .and. .not. pf_exchange)
      steps_done = steps_done + 1
      peer = peers(steps_done)
      pf_exchange = actions(steps_done) == combine
      if (actions(steps_done) == give) then
        call post(c_loc(lower), count*width, peer)
      else if (pf_exchange .and. peer > myproc) then
        call collect(c_loc(higher), count, width, peer)
      else
        call copy(c_loc(higher), c_loc(lower), count*width)
        call collect(c_loc(lower), count, width, peer)
      end if
    end do
  end function

  ! Gives count elements a value, after the first few.
  subroutine pf_fill(values, skipped, count, width, value)
    type(*), target :: values(*)
    type(*), target, intent(in) :: value(*)
    integer, intent(in) :: skipped, count, width
    integer(c_int8_t), pointer :: elements(:, :)
    integer :: i
    call c_f_pointer(c_loc(values), elements, [width, skipped + count])
    do i = skipped + 1, skipped + count
      call copy(c_loc(elements(1, i)), c_loc(value), width)
    end do
  end subroutine

  integer function unknown_integer(x)
    integer, intent(in) :: x
    unknown_integer = x
  end function

  integer(8) function unknown_long(x)
    integer(8), intent(in) :: x
    unknown_long = x
  end function

  real function unknown_real(x)
    real, intent(in) :: x
    unknown_real = x
  end function

  real(8) function unknown_double(x)
    real(8), intent(in) :: x
    unknown_double = x
  end function

end module pf_runtime
